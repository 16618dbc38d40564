provider "acme" {
  schema = "schema.json"
  domain = "acme.example.com"

  scope = "Both"
}

resource "acme_disk" { group = "storage.example.org" }
