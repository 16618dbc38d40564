provider "acme" {
  schema = "schema.json"
  domain = "acme.example.com"
}

conversion {
  service = "acme-system/webhook"
  url     = "https://webhook.example.com"
}
