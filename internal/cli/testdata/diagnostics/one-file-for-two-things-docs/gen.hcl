provider "acme" {
  schema = "schema.json"
  domain = "acme.example.com"
  docs { folder = "provider" }
}

provider "acme" {
  schema = "schema.json"
  domain = "other.example.com"
  docs { folder = "other" }
}
