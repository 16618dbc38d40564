provider "acme" {
  schema = "schema.json"
  domain = "acme.example.com"
}

resource "acme_disk" {
  api_version    = "v1alpha2"
  older_versions = ["v1alpha1"]
}

conversion { url = "https://webhook.example.com/acme" }
