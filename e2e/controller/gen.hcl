crds "workers" {
  files       = ["workers.yaml"]
  known_types = true
  share       = "group"
}

naming { singular_items = true }

output {
  generators = ["deepcopy"] # controller-runtime has its own client
  helpers    = ["getters", "conditions"]
}
