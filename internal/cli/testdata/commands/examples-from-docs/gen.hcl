provider "acme" {
  schema = "schema.json"
  domain = "acme.example.com"
  scope  = "Cluster"
  groups = "first_word"
  docs { folder = "provider" }
}

output {
  generators = ["deepcopy", "crds"]
  examples   = "examples"
}

terraform {
  required_providers {
    acme = { source = "example.com/acme/acme", version = "1.0.0" }
  }
}
