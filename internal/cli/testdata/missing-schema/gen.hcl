provider "acme" {
  schema = "schemas/acme.json"
  domain = "acme.example.com"
}

resource "acme_disk" {}
