terraform {
  required_providers {
    acme = { source = "acme/acme", version = "1.4.0" }
  }
}

provider "acme" {
  schema = "schema.json"
  domain = "acme.example.com"
}

crossplane {}

resource "acme_disk" {
  field "zone" { reference = { resource = "acme_disk", attribute = "id", extractor = "ID" } }
  field "size" { ref_name = "sizeSource" }
}
