terraform {
  required_providers {
    acme = { source = "acme/acme", version = "1.4.0" }
  }
}

provider "acme" {
  schema = "schema.json"
  domain = "acme.example.com"
  dialect = "upjet"
  config_crds = ["configs.yaml"]
}

crossplane {}

output { generators = ["deepcopy"] }
