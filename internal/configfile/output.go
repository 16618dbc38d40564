package configfile

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"

	"github.com/kindgen/kindgen/internal/header"
	"github.com/kindgen/kindgen/internal/settings"
	"github.com/kindgen/kindgen/internal/textfile"
)

const (
	defaultMaxCRDBytes = 1 << 20
	// An API server takes no larger request.
	mostMaxCRDBytes = 3 << 20
	maxHeaderMiB    = 1
)

var allGenerators = []string{"deepcopy", "clientset", "listers", "informers", "applyconfiguration", "crds"}

// needs lists the generators whose output another's imports.
var needs = map[settings.Generator][]settings.Generator{
	settings.Clientset:          {settings.DeepCopy},
	settings.Listers:            {settings.DeepCopy},
	settings.Informers:          {settings.Clientset, settings.Listers},
	settings.ApplyConfiguration: {settings.DeepCopy},
}

func (d *decoder) output(block hcl.Body) {
	b := d.open(block, []string{"apis", "client", "crds", "generators", "helpers", "clientsets", "max_crd_bytes", "header", "examples"})
	apis, client := b.text("apis", nil), b.text("client", nil)
	out := &d.s.Output
	*out = settings.Output{
		APIs:        d.goFolder(apis, "apis"),
		Client:      d.goFolder(client, "client"),
		CRDs:        d.folder(b.text("crds", nil), "config/crd/bases"),
		Command:     d.inModule(filepath.Join(d.dir, "cmd", "provider")),
		Package:     d.inModule(filepath.Join(d.dir, "package")),
		MaxCRDBytes: b.integer("max_crd_bytes", 1, mostMaxCRDBytes).Or(defaultMaxCRDBytes),
		PerGroup:    b.text("clientsets", oneOf("one", "per_group")).Or("") == "per_group",
	}
	if out.APIs != "" && out.Client != "" && (within(out.APIs, out.Client) || out.APIs == out.Client) {
		d.Errorf(cmp.Or(client.At(), apis.At()), "Output folders overlap", "apis (%s) is in the client folder (%s). Give it a folder outside.", out.APIs, out.Client)
	}

	if examples := b.text("examples", nil); examples != nil {
		if out.Examples = d.folder(examples, "examples"); out.Examples != "" && out.Examples == out.CRDs {
			d.Errorf(&examples.Range, "Output folders overlap", "Examples cannot be applied before the CRDs in %s are. Give them a folder of their own.", out.CRDs)
		}
	}

	generators := b.set("generators", oneOf(allGenerators...))
	for _, name := range generators.Or(allGenerators) {
		out.Generators = append(out.Generators, settings.Generator(name))
	}
	for _, g := range out.Generators {
		for _, need := range needs[g] {
			if !slices.Contains(out.Generators, need) {
				d.Errorf(&generators.Range, "Missing generator", "The output of %q does not compile without that of %q. Add %[2]q to the list.", g, need)
			}
		}
	}

	for _, name := range b.set("helpers", oneOf(string(settings.Getters), string(settings.Conditions))).Or(nil) {
		out.Helpers = append(out.Helpers, settings.Helper(name))
	}

	d.checkImports(cmp.Or(apis.At(), client.At()))

	if name := b.text("header", nil); name != nil {
		text, err := textfile.Read(d.input(name).Abs, maxHeaderMiB)
		if err != nil {
			d.Errorf(&name.Range, "Cannot read the header", "%s %v. Name a text file, by its path from the config's folder.", name.Value, err)
		} else if err := header.Check(string(text)); err != nil {
			d.Errorf(&name.Range, "Unusable header", "%s %v. Remove that line.", name.Value, err)
		}
		out.Header = string(text)
	}
}

// within reports whether name is below dir. Both are clean paths in the module.
func within(name, dir string) bool { return strings.HasPrefix(name, dir+"/") }
