crds "edge" {
  files = ["crds.yaml"]
  share = "group"
}

output { generators = [] }
