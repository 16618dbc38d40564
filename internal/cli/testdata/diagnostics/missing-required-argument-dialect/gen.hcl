provider "acme" {
  schema = "schema.json"
  domain = "acme.example.com"
  config_crds = ["configs.yaml"]
}

