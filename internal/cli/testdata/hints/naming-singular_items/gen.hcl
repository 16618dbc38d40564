provider "acme" {
  schema = "schema.json"
  domain = "acme.example.com"
}

naming { singular_items = true }

output { generators = [] }
