package e2e

import "testing"

func TestHelpers(t *testing.T) {
	t.Parallel()
	module := newModule(t)
	p, testdata := exampleInputs(module.Sub("api")), checkout(t, "testdata")
	p.Write("gen.hcl", provider("acme", "schema.json", "helped")+crdsBlock("odd", testdata.Path("oddities.yaml"))+crdsBlock("pumps", testdata.Path("helpers.yaml"))+
		crdsBlock("gateway", shared(t).Path("corpus/crds/gateway-api/*_gateways.yaml"))+crdsBlock("certs", shared(t).Path("corpus/crds/cert-manager"))+`
crossplane {}
naming { singular_items = true }
output {
  generators = ["deepcopy"]
  helpers    = ["getters", "conditions"]
}
resource "issuers.cert-manager.io" {
  field "spec.acme.solvers.http01.ingress.serviceType" { go_type = "k8s.io/api/core/v1.ServiceType" }
  field "spec.acme.solvers.http01.ingress.podTemplate.spec.tolerations" { go_type = "k8s.io/api/core/v1.Toleration" }
}`)
	p.Generate()
	checkGoFiles(p)
	drive(module, apiServer(t), "helpers")
}
