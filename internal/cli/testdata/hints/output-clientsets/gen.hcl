provider "acme" {
  schema = "schema.json"
  domain = "acme.example.com"
  groups = "first_word"
}

output { clientsets = "per_group" }
