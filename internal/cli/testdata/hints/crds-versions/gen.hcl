crds "edge" {
  files    = ["crds.yaml"]
  versions = ["v1"]
}

output { generators = [] }
