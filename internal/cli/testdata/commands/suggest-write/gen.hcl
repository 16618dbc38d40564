# The comments stay.
provider "acme" {
  schema = "schema.json"
  domain = "acme.example.com"
  groups = "first_word" # This one too.
  docs { folder = "provider" }
}

crossplane {}

output {
  generators = ["deepcopy", "crds"]
  examples   = "examples"
}

terraform {
  required_providers {
    acme = { source = "example.com/acme/acme", version = "1.0.0" }
  }
}
