crds "pumps" {
  git     = "operator"
  version = "v1.*"
  files   = ["../*.yaml"]
}
