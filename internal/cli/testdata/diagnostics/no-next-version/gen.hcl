provider "acme" {
  schema = "schema.json"
  domain = "acme.example.com"

  api_version = "v1preview"
}
