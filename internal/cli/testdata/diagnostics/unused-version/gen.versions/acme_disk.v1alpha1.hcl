resource "acme_disk" {
  field "zone" { name = "area" }
}
