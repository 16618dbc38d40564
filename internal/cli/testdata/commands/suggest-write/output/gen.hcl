# The comments stay.
provider "acme" {
  schema = "schema.json"
  domain = "acme.example.com"
  groups = "first_word" # This one too.
  docs { folder = "provider" }
}

crossplane {}

output {
  generators = ["deepcopy", "crds"]
  examples   = "examples"
}

terraform {
  required_providers {
    acme = { source = "example.com/acme/acme", version = "1.0.0" }
  }
}

resource "acme_db_instance" {
  # terraform import acme_db_instance.shop '<project>/<instance_id>'
  external_name = { import_id = "{project}/{external_name}" }
  # Valid values are `postgres` and `mysql`.
  field "engine" { enum = ["postgres", "mysql"] }
  # Changing this creates a new server.
  field "engine" { immutable = true }
  # The number of backups to keep.
  field "keep" { type = int }
  # Changing this creates a new server.
  field "name" { immutable = true }
  # An example has network_id = acme_net_network.main.id
  field "network_id" { reference = { resource = "acme_net_network", attribute = "id" } }
  # An example has peer_ids = data.acme_net_network.peer.id
  field "peer_ids" { reference = { resource = "acme_net_network", attribute = "id" } }
  # Its name is that of a port.
  field "port" { type = int32 }
  # Its name is that of JSON text.
  field "rules_json" { type = any }
}

resource "acme_net_network" {
  # Networks can be imported using the `name`.
  external_name = { attribute = "name" }
}
