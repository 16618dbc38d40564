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

output { generators = ["deepcopy", "crds"] }

resource "provider.acme" {
  kind = "Config"
  field "secret_key" { sensitive = true }
  field "partition_key" { sensitive = true }
  field "region" {
    immutable = true
    reference = { resource = "acme_disk" }
  }
}

resource "provider.acne" {}
