provider "acme" {
  schema = "schema.json"
  domain = "acme.example.com"
}

resource "acme_disk" { go_name = "Resource" }
