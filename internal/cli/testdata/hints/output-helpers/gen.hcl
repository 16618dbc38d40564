crds "edge" { files = ["crds.yaml"] }

output {
  generators = []
  helpers    = ["getters", "conditions"]
}
