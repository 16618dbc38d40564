provider "acme" {
  schema = "schema.json"
  domain = "acme.example.com"
}

resource "acme_disk" {
  api_version    = "v1alpha1"
  older_versions = ["v1alpha1"]
}
