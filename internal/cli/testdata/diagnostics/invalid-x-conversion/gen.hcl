provider "acme" {
  schema = "schema.json"
  domain = "acme.example.com"
}

conversion {
  service = "webhook"
  url     = "http://webhook.example.com"
}
