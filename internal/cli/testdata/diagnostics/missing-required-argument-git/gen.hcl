crds "a" {
  git   = "operator"
  files = ["config"]
}

crds "b" {
  version = "v1"
  files   = ["config"]
}
