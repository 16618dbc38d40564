provider "acme" {
  schema = "schema.json"
  domain = "acme.example.com"
}
