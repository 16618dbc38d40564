provider "acme" {
  schema = "schema.json"
  domain = "acme.example.com"
}

resource "acme_disk" { one_item_blocks = "list" }

output { generators = ["deepcopy"] }
