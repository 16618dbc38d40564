package configfile

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"

	"github.com/kindgen/kindgen/internal/diag"
	"github.com/kindgen/kindgen/internal/settings"
)

var (
	validSource = matching(settings.PinSource.String(), `a provider's source, such as "hashicorp/kubernetes"`)
	validPin    = matching(settings.PinVersion.String(),
		`one exact version, such as "1.4.0": with a range, the same config would give other output on another day`)
)

// terraform reads the pins, and gives each to the provider blocks that it is for.
func (d *decoder) terraform(block hcl.Body) {
	b := d.open(block, nil, hcl.BlockHeaderSchema{Type: "required_providers"})
	entries, diags := d.only(b, "required_providers").JustAttributes()
	d.Add(diags)
	for _, name := range slices.Sorted(maps.Keys(entries)) {
		if pin := d.pin(entries[name]); pin != nil {
			d.attach(pin)
		} else {
			d.s.Partial = true
		}
	}
}

func (d *decoder) pin(entry *hcl.Attribute) *settings.Pin {
	before := len(d.All)
	pin := &settings.Pin{Name: entry.Name, Range: entry.Range}
	pairs, _ := hcl.ExprMap(entry.Expr) // what is no object has no source either
	for _, pair := range pairs {
		switch d.text("key", pair.Key, oneOf("source", "version")).Or("") {
		case "source":
			pin.Source = d.text("source", pair.Value, validSource).Or("")
		case "version":
			pin.Version, pin.Range = strings.TrimLeft(d.text("version", pair.Value, validPin).Or(""), "= "), pair.Value.Range()
		}
	}
	if len(d.All) == before && (pin.Source == "" || pin.Version == "") {
		d.Errorf(&entry.Range, "Incomplete pin", "A pin needs a source and a version. Write, for example, %s = { source = \"hashicorp/%[1]s\", version = \"1.4.0\" }.", entry.Name)
	}
	if len(d.All) > before {
		return nil
	}
	return pin
}

func (d *decoder) attach(pin *settings.Pin) {
	var labels []string
	used := false
	for _, p := range d.s.Providers {
		labels = append(labels, p.Name.Value)
		// A label is the end of an address, and the host does not count.
		if !strings.HasSuffix("/"+settings.WithoutHost(pin.Source), "/"+settings.WithoutHost(p.Name.Value)) {
			continue
		}
		if used = true; p.Pin != nil {
			d.Errorf(&pin.Range, "Two pins for one provider", "Both %s and %s are for provider %q. Remove one, or write more of the source in the label.", p.Pin.Name, pin.Name, p.Name.Value)
		}
		p.Pin = pin
	}
	if name := pin.Source[strings.LastIndex(pin.Source, "/")+1:]; !used && !d.s.Partial {
		d.Errorf(&pin.Range, "Pin for no provider", "No provider block has the label %q, the last part of this source.%s", name,
			cmp.Or(diag.DidYouMean(name, slices.Values(labels)), " Add one, or remove the pin."))
	}
}
