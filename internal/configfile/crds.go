package configfile

import (
	"path/filepath"
	"strings"

	"github.com/hashicorp/hcl/v2"

	"github.com/kindgen/kindgen/internal/diag"
	"github.com/kindgen/kindgen/internal/model"
	"github.com/kindgen/kindgen/internal/settings"
)

var (
	validTag      = matching(settings.Tag.String(), `a tag of the repository, such as "v1.19.1"`)
	validFileStem = matching(`^[A-Za-z0-9][\w.-]{0,99}$`, "letters, digits, dots, dashes and underscores")
)

func validInRepository(name string) string {
	return diag.When(!filepath.IsLocal(name), `With git, write a path inside that repository, such as "config/crd/bases".`)
}

func (d *decoder) crds(block *hcl.Block) {
	before := len(d.All)
	b := d.open(block.Body, []string{"git", "version", "files", "include", "exclude", "versions", "known_types", "share"})
	if b.Attributes["files"] == nil {
		d.Errorf(&block.DefRange, "Missing required argument", "A crds block needs files. Write, for example, files = [\"crds/*.yaml\"].")
	}
	source := &settings.CRDSource{Name: label(block), Selection: settings.Selection{Include: b.globs("include"), Exclude: b.globs("exclude")}, Versions: b.globs("versions")}
	source.Typing = model.Typing{KnownTypes: b.flag("known_types").Or(false), ShareInGroup: b.text("share", oneOf("kind", "group")).Or("") == "group"}
	var validFile func(string) string
	if source.Git = d.crdRepository(b, block); source.Git != nil {
		validFile = validInRepository
	}
	for _, file := range b.items("files", validFile) {
		source.Files = append(source.Files, d.input(file))
	}
	if len(d.All) > before {
		d.s.Partial = true
		return
	}
	d.s.CRDSources = append(d.s.CRDSources, source)
}

// crdRepository reads git and version, if a crds block has them.
func (d *decoder) crdRepository(b body, block *hcl.Block) *settings.CRDRepository {
	git, tag, name := b.text("git", validRepository), b.text("version", validTag), label(block)
	switch {
	case git != nil && b.Attributes["version"] == nil:
		d.Errorf(&git.Range, "Missing required argument", "The repository is read at a tag. Write, for example, version = \"v1.19.1\".")
	case tag != nil && b.Attributes["git"] == nil:
		d.Errorf(&tag.Range, "Missing required argument", "version is a tag of the repository that git names. Add git or, to choose among the versions of the CRDs, write versions = [%q].", tag.Value)
	case git != nil && validFileStem(name.Value) != "":
		d.Errorf(&name.Range, "Invalid label", "With git, the label names the file that the CRDs are saved in. %s", validFileStem(name.Value))
	case git != nil && tag != nil:
		r := &settings.CRDRepository{URL: d.repository(git), Tag: *tag, Saved: d.input(&model.Given[string]{Value: settings.SavedCRDs(name.Value), Range: name.Range})}
		for _, other := range d.s.CRDSources {
			if other.Git != nil && strings.EqualFold(other.Name.Value, name.Value) {
				d.Errorf(&name.Range, "One file for two things", "%s also holds the CRDs of the block on line %d. Give this block another label.", r.Saved.Name, other.Name.Range.Start.Line)
			}
		}
		return r
	}
	return nil
}
