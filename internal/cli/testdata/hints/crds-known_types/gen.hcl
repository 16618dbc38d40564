crds "edge" {
  files       = ["crds.yaml"]
  known_types = true
}

output { generators = ["deepcopy", "applyconfiguration"] }
