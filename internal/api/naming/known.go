package naming

import (
	"fmt"
	"slices"
	"strings"

	"github.com/kindgen/kindgen/internal/api/lock"
	"github.com/kindgen/kindgen/internal/diag"
	"github.com/kindgen/kindgen/internal/fieldpath"
	"github.com/kindgen/kindgen/internal/model"
)

// useMetaTypes puts metav1's types in place of the structs that they can stand for. A recorded type stays, such as a
// condition that a bump has given its last missing member, unless it was there only for a type_name.
func useMetaTypes(body *model.Struct, history *history) {
	eachDeclared(body.Fields, func(f *model.Field, leaf *model.Type) {
		if was := history.of[declOf(leaf)]; leaf.Struct != nil && leaf.Struct.KnownType != "" && (was == nil || was.Default == givenMark) {
			f.Type = f.Type.WithLeaf(&model.Type{Form: leaf.Struct.KnownType, Nullable: leaf.Nullable, Atomic: leaf.Atomic})
		}
	})
}

// useKnownTypes gives the objects below some fields the types of Kubernetes' own that they are. What the lock records for a
// field stays while it can, be it one of those or a generated struct, unless known_types has just been turned on.
func (n *namer) useKnownTypes(c *candidate, fields []*model.Field, path []string, recorded lock.Members, history *history) {
	for _, f := range fields {
		leaf, path := *f.Type.Leaf(), append(slices.Clip(path), f.Name)
		if leaf.Struct == nil || leaf.GoType != nil {
			continue
		}
		was, all := history.of[declOf(&leaf)], leaf.Struct.Candidates
		i := slices.IndexFunc(all, func(k model.Candidate) bool { return k.String() == recorded.Known[f.Name] })
		if i < 0 || all[i].Loss != "" {
			if recorded.Known[f.Name] != "" && f.GivenTypeName == nil {
				n.warnUnknown(c, path, recorded.Known[f.Name], all, i)
			}
			i = slices.IndexFunc(all, func(k model.Candidate) bool { return k.Recognized && k.Loss == "" })
			if was != nil && was.Default != givenMark && c.recorded.Typing.KnownTypes || leaf.Struct.KnownType != "" && was == nil {
				i = -1
			}
		}
		switch {
		case i >= 0:
			history.set(&leaf, nil)
			leaf.GoType = &all[i].GoType
			f.Type, f.Bounds = f.Type.WithLeaf(&leaf), strings.TrimSpace(f.Bounds+"\n"+lacking(all[i]))
		case was != nil:
			n.useKnownTypes(c, leaf.Members(), path, was.Members, history)
		case leaf.Struct.KnownType == "":
			n.useKnownTypes(c, leaf.Members(), path, lock.Members{}, history)
		}
	}
}

// warnUnknown reports a field that can no longer have its recorded type, which is the ith candidate if it still is one.
func (n *namer) warnUnknown(c *candidate, path []string, recorded string, all []model.Candidate, i int) {
	why := "they now have too little in common"
	if i >= 0 {
		why = all[i].Loss
	}
	n.WarnOncef(nil, "No longer a known type", "%q in version %s of %s can no longer be a %s, because %s. It gets another Go type, which breaks the programs that use it. To keep the type and risk that, write:\n\n%s",
		fieldpath.Label(path), c.Resource.Version, c.Resource.Name, recorded, why, diag.FieldBlock(c.Resource.Name, fieldpath.Label(path), "go_type = "+diag.Quote(recorded)))
}

// mostLacked is the most members that a comment lists.
const mostLacked = 5

// lacking returns the sentence, if one is needed, that says which members of a known type are of no use.
func lacking(k model.Candidate) string {
	more := diag.When(len(k.Lacks) > mostLacked, fmt.Sprintf(" and %d more", len(k.Lacks)-mostLacked))
	return diag.When(len(k.Lacks) > 0, fmt.Sprintf("The CRD lacks these members of %s, so a server drops them:\n%s%s.", k.Short(), strings.Join(k.Lacks[:min(len(k.Lacks), mostLacked)], ", "), more))
}
