provider "acme" {
  schema = "schema.json"
  domain = "acme.example.com"
}

resource "acme_disk" {
  in_scope = "Cluster"
  kind     = "Volume"
}
