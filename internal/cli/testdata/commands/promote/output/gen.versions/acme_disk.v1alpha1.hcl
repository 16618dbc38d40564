# The hints that acme_disk had in v1alpha1, as kindgen promote saved them. Its schema and names are in the JSON file beside this.

naming { initialisms = ["ZONE"] }

resource "acme_disk" {
  // Most are small.
  field "size" { description = "In GiB." }
}
