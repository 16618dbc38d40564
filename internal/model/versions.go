package model

import (
	"cmp"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

var usualVersion = regexp.MustCompile(`^v([0-9]{1,9})(?:(alpha|beta)([0-9]{1,9}))?$`)

// CompareVersions orders versions as an API goes through them: v1alpha1, v1alpha2, v1beta1, v1, v2alpha1. Any that are
// spelled otherwise come first, by their text.
func CompareVersions(a, b string) int {
	parts := func(version string) []int {
		m := usualVersion.FindStringSubmatch(version)
		if m == nil {
			return nil
		}
		major, _ := strconv.Atoi(m[1])
		minor, _ := strconv.Atoi(m[3])
		return []int{major, slices.Index([]string{"alpha", "beta", ""}, m[2]), minor}
	}
	return cmp.Or(slices.Compare(parts(a), parts(b)), strings.Compare(a, b))
}

// NextVersion returns the version with its last number raised by one, or nothing for one that is not spelled as usual.
func NextVersion(version string) string {
	m := usualVersion.FindStringSubmatch(version)
	if m == nil {
		return ""
	}
	last := cmp.Or(m[3], m[1])
	n, _ := strconv.Atoi(last)
	return strings.TrimSuffix(version, last) + strconv.Itoa(n+1)
}

// Pairing lines up the members that an object has in each version of its kind.
type Pairing struct{ Fields []*PairedField }

// PairedField is one member, which is the same field of Terraform's in each version.
type PairedField struct {
	// In has an entry for each of the kind's Versions, which is nil where that lacks the member.
	In []*FieldInVersion
	// Same says that its values are alike wherever it is. Otherwise Below has the members of the objects in it.
	Same  bool
	Below *Pairing
}

// FieldInVersion is a member in one version.
type FieldInVersion struct {
	*Field
	// Text is the type, at or below the field's own, whose values Terraform holds as JSON text. It is nil if there is none.
	Text *Type
}

// Newest returns the member in the last version that has it.
func (p *PairedField) Newest() *FieldInVersion {
	for _, f := range slices.Backward(p.In) {
		if f != nil {
			return f
		}
	}
	return nil
}
