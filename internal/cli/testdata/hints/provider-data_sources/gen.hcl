provider "acme" {
  schema       = "schema.json"
  domain       = "acme.example.com"
  data_sources = ["acme_image*"]
}

output { generators = ["deepcopy", "crds"] }
