terraform {
  required_providers {
    acme = { source = "acme/acme", version = "1.4.0" }
  }
}

provider "acme" {
  schema       = "schema.json"
  domain       = "acme.example.com"
  data_sources = ["acme_image", "acme_zonez"]
}

crossplane {}

resource "data.acme_image" {
  external_name = { attribute = "family" }
  field "family" { late_init = false }
}
