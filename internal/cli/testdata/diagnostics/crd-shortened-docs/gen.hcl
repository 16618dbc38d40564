provider "acme" {
  schema = "schema.json"
  domain = "acme.example.com"
  docs { folder = "provider" }
}

output { max_crd_bytes = 8192 }
