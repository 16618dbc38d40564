package e2e

import (
	"strings"
	"testing"

	. "github.com/kindgen/kindgen/internal/testkit"
)

func TestCrossplaneOnRealProviders(t *testing.T) {
	t.Parallel()
	depth, _ := corpus(t)
	for label, version := range map[string]string{"cloudflare": "5.22.0", "kubernetes": "3.1.0"} {
		t.Run(label, func(t *testing.T) {
			p := newModule(t)
			config := provider(label, corpusSchema(t, label+"-"+version), label) + withoutClients
			more := config
			if depth == "all" {
				config = strings.TrimSuffix(config, withoutClients)
				more = provider(label, corpusSchema(t, label+"-"+version), label, `data_sources = ["*"]`)
			}
			p.Write("gen.hcl", config)
			p.Generate()
			oldNames, oldTypes := p.Names(byJSONName)
			p.Write("gen.hcl", more+"crossplane {}\n")
			if warnings := p.Generate(); strings.Contains(warnings, "Breaking changes") {
				t.Errorf("the block breaks the API: %s", warnings)
			}
			names, types := p.Names(byJSONName)
			for name := range oldNames {
				if _, ok := names[name]; !ok {
					t.Errorf("%s is gone", name)
				}
			}
			ExpectSameNames(t, oldNames, oldTypes, names, types)
			run(p, "go", "build", "./...")
			Must(t, ownServer(t).Install(t.Context(), p.CRDs()))
		})
	}
}

func BenchmarkCrossplane(b *testing.B) {
	for name, block := range map[string]string{"without": "", "with": "crossplane {}\n"} {
		p := New(b, provider("cloudflare", corpusSchema(b, "cloudflare-5.22.0"), "cloudflare")+block, "")
		b.Run(name, func(b *testing.B) { benchmark(b, p.Dir) })
	}
}
