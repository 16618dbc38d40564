provider "acme" {
  schema = "schema.json"
  domain = "acme.example.com"
}

resource "acme_disk" {
  kind    = "Status"
  go_name = "DiskReport"
}

output { generators = ["deepcopy", "crds"] }
