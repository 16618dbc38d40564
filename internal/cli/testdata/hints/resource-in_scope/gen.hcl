provider "acme" {
  schema = "schema.json"
  domain = "acme.example.com"
  scope  = "Both"
}

resource "acme_disk" {
  in_scope = "Cluster"

  field "parent_id" { name = "parent" }
}

output { generators = ["deepcopy"] }
