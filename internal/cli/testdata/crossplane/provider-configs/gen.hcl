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
  field "partition_key" { sensitive = false }
  field "max_retries"   { type = int32 }
  field "region"        { column = true }
}

# This does not reach the settings.
resource "*" {
  categories = ["managed"]
  field "region" { name = "place" }
}
