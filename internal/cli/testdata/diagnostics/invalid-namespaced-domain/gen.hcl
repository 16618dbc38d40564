provider "acme" {
  schema = "schema.json"
  domain = "acme.example.com"

  namespaced_domain = "acme.example.com"
}
