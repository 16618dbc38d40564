provider "acme" {
  schema = "schema.json"
  domain = "acme.example.com"
}

resource "provider.acme" {}
