crds "pumps" {
  git     = "operator"
  version = "v1.2.0"
  files   = ["config/*.yaml"]
}
