provider "acme" {
  schema = "schema.json"
  domain = "acme.example.com"
}

naming { initialisms = ["ZONE"] }

# Disks came first.
resource "acme_disk" { # the only kind with a short name
  api_version    = "v1alpha2"
  older_versions = ["v1alpha1"]
  short_names = ["dk"]

  // Most are small.
  field "size"   {   description = "In GiB."   }
}

resource "acme_topic" {
  api_version    = "v1alpha2"
  older_versions = ["v1alpha1"]
}
