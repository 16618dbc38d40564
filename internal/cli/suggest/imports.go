package suggest

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"github.com/kindgen/kindgen/internal/diag"
	"github.com/kindgen/kindgen/internal/model"
	"github.com/kindgen/kindgen/internal/settings"
)

var (
	codeSpan      = regexp.MustCompile("`([^`]+)`")
	importCommand = regexp.MustCompile(`(?m)(?:terraform|tofu) import +([\w-]+)\S* +["']?(.*?)["']? *$`)
	// marked matches a part of an id in the brackets that pages put around one, and unmarked a part of an id that has none.
	marked   = regexp.MustCompile(`\{\{ *([\w -]+?) *\}\}|\$?\{([\w -]+)\}|<([\w -]+)>`)
	unmarked = regexp.MustCompile(`(\w+)`)
	// byFields matches a sentence that names the fields of an id, and joinedBy what it says is between them.
	byFields     = regexp.MustCompile("(?i)\\b(?:using|by|with) (?:the |their |its )?(?:[a-z]+ ){0,2}?(`\\w+`(?:(?:,? and |, )(?:the )?`\\w+`)*)( field| attribute| argument)?(,? separated by [^.]*|[.,:]|$| e\\.g)")
	aboutImport  = regexp.MustCompile(`(?i)\bimport|\bformat`)
	hasMoreParts = regexp.MustCompile("separated|`,? and |` \\+")
	joinedBy     = regexp.MustCompile("[`\"']([/:,|_])[`\"']")
)

// externalName proposes the field that identifies a resource, and the form of its import id. The page must account for
// every part of the id.
func externalName(k *model.KindVersion) *Hint {
	if k.Resource.Page == nil || k.Managed == nil || k.Terraform.IsData() {
		return nil
	}
	// On a page for several resources, only a command says which it is about.
	isShared := slices.ContainsFunc(importCommand.FindAllStringSubmatch(strings.Join(k.Resource.Page.Import, "\n"), -1), func(m []string) bool {
		return m[1] != k.Terraform.Name
	})
	for _, text := range k.Resource.Page.Import {
		var ids []string
		for _, m := range importCommand.FindAllStringSubmatch(text, -1) {
			if m[1] == k.Terraform.Name && isForm(m[2]) {
				ids = append(ids, m[2])
			}
		}
		if !isShared {
			ids = append(ids, formsIn(text)...)
		}
		for _, id := range ids {
			if h, accounted := importHint(k, id); h != nil {
				h.source = text
				return h
			} else if accounted {
				return nil // it is imported by its id, as is the default
			}
		}
	}
	return nil
}

// isForm reports whether an id may be made of the names of fields. One bare word may be a sample, such as "name".
func isForm(id string) bool { return marked.MatchString(id) || len(unmarked.FindAllString(id, 2)) > 1 }

// formsIn returns the forms of an id that a sentence or an item of a list gives.
func formsIn(text string) (ids []string) {
	for _, m := range codeSpan.FindAllStringSubmatch(text, -1) {
		if (m[0] == text || aboutImport.MatchString(text)) && len(unmarked.FindAllString(m[1], 2)) > 1 {
			ids = append(ids, m[1])
		}
	}
	m := byFields.FindStringSubmatch(text)
	if m == nil {
		return ids
	}
	names := unmarked.FindAllString(strings.Join(codeSpan.FindAllString(m[1], -1), ""), -1)
	if between := joinedBy.FindStringSubmatch(m[3]); between != nil {
		ids = append(ids, "{"+strings.Join(names, "}"+between[1]+"{")+"}")
	} else if len(names) == 1 && !hasMoreParts.MatchString(text) {
		ids = append(ids, "{"+names[0]+"}")
	}
	return ids
}

// importHint returns the hint for the form of an id, and whether each of its parts is a field. There is no hint for the default.
func importHint(k *model.KindVersion, id string) (_ *Hint, accounted bool) {
	part := unmarked
	if marked.MatchString(id) {
		part = marked
	}
	parts := part.FindAllStringSubmatchIndex(id, -1)
	template, attribute, end := "", "", 0
	for i, at := range parts {
		name := snake(id[at[0]:at[1]])
		f, isLast := k.Fields.Field(name), i == len(parts)-1
		switch {
		case isLast && (name == "id" || f == nil && namesOwnID(k, name)):
			attribute = "id"
		case f == nil || !f.Type.IsScalar() || f.Type.Form == model.Bool || f.Secret:
			return nil, false
		case isLast && !f.Settable && name == "name" && i > 0:
			// A name that the provider computes is often the whole of the id.
			return nil, false
		case isLast && (f.IsNeeded() || cmp.Or(k.Terraform.Type.Member(name), &model.TerraformType{}).Computed):
			attribute = name
		case isLast || !f.Settable:
			return nil, false
		}
		if isLast {
			name = "external_name"
		}
		template, end = template+id[end:at[0]]+"{"+name+"}", at[1]
	}
	// A digit between the parts belongs to a sample.
	if template += id[end:]; attribute == "" || strings.ContainsAny(part.ReplaceAllString(id, ""), "{}<>[] 0123456789") {
		return nil, false
	}
	var name settings.ExternalName
	var keys []string
	if attribute != "id" {
		name.Attribute, keys = &model.Given[string]{Value: attribute}, []string{"attribute = " + diag.Quote(attribute)}
	}
	if template != "{external_name}" {
		name.ImportID, keys = &model.Given[string]{Value: template}, append(keys, "import_id = "+diag.Quote(template))
	}
	if keys == nil {
		return nil, true
	}
	return &Hint{line: "external_name = { " + strings.Join(keys, ", ") + " }", externalName: &name}, true
}

var apiVersion = regexp.MustCompile(`_v[0-9]+$`)

// namesOwnID reports whether a name such as record_id, which is no field, stands for the id of acme_dns_record.
func namesOwnID(k *model.KindVersion, name string) bool {
	stem, isID := strings.CutSuffix(strings.ReplaceAll(name, "_", ""), "id")
	resource := strings.ReplaceAll(apiVersion.ReplaceAllString(k.Terraform.Name, ""), "_", "")
	return isID && stem != "" && k.Fields.Field("id") != nil && (strings.HasSuffix(resource, stem) || strings.HasSuffix(resource, stem+"s"))
}
