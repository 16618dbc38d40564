provider "acme" {
  schema       = "schema.json"
  domain       = "acme.example.com"
  data_sources = ["*"]
}

output { generators = ["deepcopy", "crds"] }
