package configfile

import (
	"maps"
	"net/url"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/hashicorp/hcl/v2"

	"github.com/kindgen/kindgen/internal/diag"
	"github.com/kindgen/kindgen/internal/settings"
	"github.com/kindgen/kindgen/internal/words"
)

// savedVersions reads the hints of each version in the folder beside the config at a path.
func (d *decoder) savedVersions(configPath string) {
	dir := settings.VersionsFolder(configPath)
	abs := filepath.Join(d.dir, filepath.Base(dir))
	names := map[string]bool{}
	entries, _ := os.ReadDir(dir) // a version that is needed and cannot be found is reported as that
	for _, entry := range entries {
		names[entry.Name()] = true
	}
	for name := range d.unwritten {
		if filepath.Dir(name) == abs {
			names[filepath.Base(name)] = true
		}
	}
	d.s.Saved = map[string]*settings.SavedVersion{}
	for _, name := range slices.Sorted(maps.Keys(names)) {
		// Editors leave hidden files.
		if base, ok := strings.CutSuffix(name, ".hcl"); ok && name[0] != '.' {
			saved := d.savedHints(filepath.Join(dir, name))
			saved.Name, saved.Abs = filepath.ToSlash(filepath.Join(dir, base+".json")), filepath.Join(abs, base+".json")
			saved.Text, d.s.Saved[base] = d.unwritten[saved.Abs], saved
		}
	}
}

func (d *decoder) savedHints(file string) *settings.SavedVersion {
	// Hints for Crossplane stay in the file when crossplane {} goes, and then do nothing.
	own := &decoder{s: &settings.Settings{Files: d.s.Files, Crossplane: &hcl.Range{}}, unwritten: d.unwritten}
	if body := own.parse(file); body != nil {
		top := own.open(body, nil, hcl.BlockHeaderSchema{Type: "resource", LabelNames: []string{"name"}}, hcl.BlockHeaderSchema{Type: "naming"})
		for _, block := range top.Blocks.OfType("resource") {
			own.resource(block)
		}
		own.naming(own.only(top, "naming"))
	}
	d.Add(slices.DeleteFunc(own.All, func(problem *hcl.Diagnostic) bool { return problem.Severity != hcl.DiagError }))
	return &settings.SavedVersion{Resources: own.s.Resources, Naming: own.s.Naming}
}

var service = regexp.MustCompile(`^([a-z0-9](?:[a-z0-9-]{0,61}[a-z0-9])?)/([a-z](?:[a-z0-9-]{0,61}[a-z0-9])?)(?::([1-9][0-9]{0,4}))?$`)

func parseService(text string) (c settings.Conversion, ok bool) {
	m := service.FindStringSubmatch(text)
	if m == nil {
		return c, false
	}
	c.Namespace, c.Service = m[1], m[2]
	c.Port, _ = strconv.Atoi(m[3])
	return c, c.Port < 1<<16
}

func validService(text string) string {
	_, ok := parseService(text)
	return diag.When(!ok, `Write a Service's namespace and name, and a port if it is not 443, such as "acme-system/acme-webhook:9443".`)
}

func validWebhookURL(text string) string {
	u, err := url.Parse(text)
	return diag.When(err != nil || u.Scheme != "https" || u.Host == "" || u.User != nil || strings.ContainsAny(text, "?#"),
		`An API server takes a URL with https and a host, and with no user, query or fragment, such as "https://webhook.example.com/convert".`)
}

// conversion reads that block. It comes after the provider blocks, the first of which names the default Service.
func (d *decoder) conversion(top body) {
	b := d.open(d.only(top, "conversion"), []string{"service", "url"})
	given, address := b.text("service", validService), b.text("url", validWebhookURL)
	if given != nil && address != nil {
		d.Errorf(&address.Range, "Two addresses", "The webhook is either a Service or a URL. Remove one of the two.")
	}
	c, ok := parseService(given.Or(""))
	if !ok && len(d.s.Providers) > 0 {
		c, ok = parseService("default/" + words.Lower(path.Base(d.s.Providers[0].Name.Value), "-") + "-webhook")
	}
	if !ok {
		c, _ = parseService("default/conversion-webhook")
	}
	c.URL, c.Written = address.Or(""), len(top.Blocks.OfType("conversion")) > 0
	d.s.Output.Conversion = c
}

// VersionProblem says why a text cannot be an api_version, or returns nothing.
func VersionProblem(version string) string { return validVersion(version) }
