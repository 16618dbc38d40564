terraform {
  required_providers {
    acme = { source = "acmecorp/acme", version = "1.4.0" }
  }
}

provider "acme" {
  schema  = "schema.json"
  domain  = "acme.example.com"
  groups  = "first_word"
  exclude = ["*_legacy"]
}

naming { initialisms = ["WAF"] }

resource "*" {
  field "timeouts" { omit = true }
}

resource "acme_lb_instance" {
  kind = "LoadBalancer"

  field "**.port" { type = int32 }
  field "listeners.protocol" { enum = ["HTTP", "HTTPS", "TCP"] }
  field "idle_timeout" { type = duration }
  field "listeners.pool.target_port" { type = int_or_string }
}

resource "acme_lb_gateway" {
  field "bandwidth" { type = quantity }
  field "expires_at" { type = time }
  field "quota_bytes" { type = int }
}

resource "acme_storage_bucket" {
  scope = "Cluster"

  field "policy" { type = object }
  field "versioning.keep_days" { type = int32 }
}

crds "edge" {
  files = ["crds"]
}

resource "routes.edge.example.org" {
  field "spec.timeout" { type = duration }
}
