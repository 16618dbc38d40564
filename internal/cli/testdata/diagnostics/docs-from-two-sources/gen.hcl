provider "acme" {
  schema = "schema.json"
  domain = "acme.example.com"
  docs {
    git    = "https://example.com/acme"
    folder = "provider"
  }
}

terraform {
  required_providers {
    acme = { source = "acme/acme", version = "1.0.0" }
  }
}
