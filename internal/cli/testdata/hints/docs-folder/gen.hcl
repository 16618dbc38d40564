provider "acme" {
  schema = "schema.json"
  domain = "acme.example.com"
  docs { folder = "provider" }
}

output { generators = [] }
