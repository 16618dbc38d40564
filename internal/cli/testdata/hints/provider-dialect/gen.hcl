terraform {
  required_providers {
    acme = { source = "acme/acme", version = "1.4.0" }
  }
}

provider "acme" {
  schema = "schema.json"
  domain = "acme.example.com"
  scope = "Cluster"
  dialect = "upjet"
}

crossplane {}

resource "acme_disk" {
  external_name = { attribute = "name", object_name = true }

  field "parent_id" { reference = { resource = "acme_disk", extractor = "common.ID" } }
}

output { generators = ["deepcopy", "crds"] }
