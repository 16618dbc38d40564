provider "acme" {
  schema = "schema.json"
  domain = "acme.example.com"
}

resource "data.acme_zones" {}
