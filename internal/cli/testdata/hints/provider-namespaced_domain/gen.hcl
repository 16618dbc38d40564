provider "acme" {
  schema = "schema.json"
  domain = "acme.example.com"

  scope             = "Both"
  namespaced_domain = "teams.example.com"
}
