provider "acme" {
  schema = "schema.json"
  domain = "acme.example.com"
}

naming { initialisms = ["ZONE"] }

# Disks came first.
resource "acme_disk" { # the only kind with a short name
  short_names = ["dk"]

  // Most are small.
  field "size"   {   description = "In GiB."   }
}
