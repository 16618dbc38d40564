provider "acme" {
  schema = "schema.json"
  domain = "acme.example.com"
  docs { git = "https://example.com/acme" }
}
