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
  field "parent_id" {
    reference = { resource = "acme_disk" }
    ref_name = "parentRef"
  }
}

output { generators = ["deepcopy"] }
