provider "acme" {
  schema = "schema.json"
  domain = "acme.example.com"
  docs { git = "./provider" }
}

output { generators = [] }

terraform {
  required_providers {
    acme = { source = "acme/acme", version = "1.0.0" }
  }
}
