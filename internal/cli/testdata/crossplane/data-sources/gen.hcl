terraform {
  required_providers {
    acme = { source = "acme/acme", version = "1.4.0" }
  }
}

provider "acme" {
  schema       = "schema.json"
  domain       = "acme.example.com"
  data_sources = ["*"]
}

crossplane {}

resource "data.acme_image" {
  field "size" { type = int }
}

resource "acme_disk" {
  field "source_id" {
    reference = [{ resource = "acme_disk" }, { resource = "data.acme_image" }]
  }
}

output { generators = ["deepcopy", "crds"] }
