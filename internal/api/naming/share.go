package naming

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/kindgen/kindgen/internal/api/lock"
	"github.com/kindgen/kindgen/internal/model"
)

// eachDeclared calls visit for every field below s whose leaf is declared, in a body whose subtrees are not yet shared.
func eachDeclared(fields []*model.Field, visit func(f *model.Field, leaf *model.Type)) {
	for _, f := range fields {
		if leaf := f.Type.Leaf(); declOf(leaf) != nil {
			visit(f, leaf)
			eachDeclared(leaf.Members(), visit)
		}
	}
}

// spreadTypeNames makes a type_name on one use of a shared type name all of its uses. Where uses are given different
// names, each name makes a type of its own, and the uses with none stay together.
func spreadTypeNames(fields []*model.Field, history *history) {
	ds := newDeclarations(false, history)
	given := map[*declaration]*model.Given[string]{}
	eachDeclared(fields, func(f *model.Field, leaf *model.Type) {
		if f.GivenTypeName == nil {
			return
		}
		n := ds.find(leaf)
		if earlier, seen := given[n]; !seen {
			given[n] = f.GivenTypeName
		} else if earlier != nil && earlier.Value != f.GivenTypeName.Value {
			given[n] = nil
		}
	})
	if len(given) == 0 {
		return
	}
	eachDeclared(fields, func(f *model.Field, leaf *model.Type) {
		if f.GivenTypeName == nil {
			f.GivenTypeName = given[ds.find(leaf)]
		}
	})
}

// goType is a struct or enum that stands for all equal subtrees of a kind or a package, or for all uses of a recorded type.
type goType struct {
	*model.Decl
	// leaf has the members or values of all its variants, which are the different subtrees that it stands for.
	leaf     *model.Type
	variants []*model.Type
	kind     *candidate
	given    *model.Given[string]
	// path is the use that names it: the one with the shortest last segment, and of those the nearest to the top. above
	// is the type that holds that use.
	path  []string
	above *goType
	// sites holds the fields that have it, in any kind, and users the kinds that have it at any depth.
	sites []site
	users []*candidate
	// fieldNames holds the names of the fields that have it, in its kind, and listedIn those that are lists or maps of it.
	fieldNames, listedIn map[string]bool
	// members holds the types of its members by their names, and uses how many have each type.
	members map[string]*goType
	uses    map[*goType]int
	// imported says that it is at or below a go_type, so that it is not declared.
	imported bool
	// from is the name that it asked for.
	from string
	// recorded is the type that it was in the lock, atRecordedPath says that the use which named that one is still a use
	// of this, and kept that it has that one's name.
	recorded             *recordedType
	atRecordedPath, kept bool
}

// site is a field of a Go type. The type for a kind's body has no sites itself.
type site struct {
	holder *goType
	*model.Field
	// description is the one of the object in it, if that is an item or a map's value.
	description string
}

// identity is what makes two subtrees one Go type. A type with a given or recorded name, or with share = "group", belongs to no
// one kind, but to one scope if it holds a reference to a Secret.
type identity struct {
	kind *candidate
	// role keeps apart, in a group, objects that are equal by chance: a kind's spec or status, and those with no members.
	given, role                  string
	declaration                  *declaration
	published, cluster, imported bool
}

// sharer finds the Go types of one package.
type sharer struct {
	*declarations
	found    map[identity]*goType
	variants map[variantKey]*model.Type
	wordings wordings
	all      []*goType
}

type variantKey struct {
	of             *goType
	shape, wording int
}

// share points every field of one package's kinds at the one struct or enum for its subtree, and returns the Go types.
func (n *namer) share(kinds []*candidate, history *history) []*goType {
	for _, k := range kinds {
		recorded := cmp.Or(k.recorded, &lock.Resource{})
		if k.recorded != nil && recorded.Typing.ShareInGroup == k.typing().ShareInGroup {
			history.follow(k.Resource.Body.Fields, recorded.Uses)
		}
		if k.typing().KnownTypes {
			n.useKnownTypes(k, k.Resource.Body.Fields, nil, recorded.Members, history)
		}
		if k.published {
			useMetaTypes(k.Resource.Body, history)
		}
	}
	pools := poolsOf(kinds)
	for _, fields := range pools {
		history.join(fields)
	}
	history.tie(kinds)
	for _, fields := range pools {
		spreadTypeNames(fields, history)
		history.unify(fields)
	}
	s := &sharer{declarations: newDeclarations(true, history), found: map[identity]*goType{}, variants: map[variantKey]*model.Type{}, wordings: newWordings()}
	for _, k := range kinds {
		s.find(&model.Type{Form: model.Object, Struct: k.Resource.Body})
	}
	roots := map[*candidate]*goType{}
	for _, k := range kinds {
		roots[k] = s.kind(k)
	}
	for _, t := range s.all {
		t.atRecordedPath = t.recorded != nil && t.recorded.owner == t.kind.key && roots[t.kind].at(t.recorded.Path) == t
		t.mergeVariants()
	}
	for _, k := range kinds {
		roots[k].addUser(k)
	}
	return s.all
}

// typing returns the keys of the crds block that a candidate is from, if it is.
func (c *candidate) typing() model.Typing {
	return cmp.Or(c.Resource.Published, &model.Published{}).Typing
}

// poolsOf returns the top-level fields below which equal subtrees share a type: those of each kind, or of all that share in their group.
func poolsOf(kinds []*candidate) [][]*model.Field {
	pools := [][]*model.Field{nil}
	for _, k := range kinds {
		if k.typing().ShareInGroup {
			pools[0] = append(pools[0], k.Resource.Body.Fields...)
		} else {
			pools = append(pools, k.Resource.Body.Fields)
		}
	}
	return pools
}

func (t *goType) addUser(k *candidate) {
	if last := len(t.users) - 1; last < 0 || t.users[last] != k {
		t.users = append(t.users, k)
		for _, member := range t.members {
			member.addUser(k)
		}
	}
}

// kind shares the subtrees of one kind, from the top down, and returns what stands for its body.
func (s *sharer) kind(k *candidate) *goType {
	type subtree struct {
		of      *goType
		members []*model.Field
		path    []string
	}
	root := &goType{Decl: &k.Resource.Body.Decl, leaf: &model.Type{Form: model.Object, Struct: k.Resource.Body}, members: map[string]*goType{}, uses: map[*goType]int{}}
	for queue := []subtree{{of: root, members: k.Resource.Body.Fields}}; len(queue) > 0; queue = queue[1:] {
		for _, f := range queue[0].members {
			leaf := *f.Type.Leaf()
			if declOf(&leaf) == nil {
				continue
			}
			path := append(slices.Clip(queue[0].path), f.Name)
			t := s.typeOf(k, queue[0].of, f, path)
			key := variantKey{t, s.number(&leaf), s.wordings.number(leaf.Struct)}
			if s.variants[key] == nil {
				s.variants[key], t.variants = &leaf, append(t.variants, &leaf)
				queue = append(queue, subtree{t, leaf.Members(), path})
			}
			// The variants of an enum have one set of constants.
			shared := leaf
			shared.Struct, shared.Enum = s.variants[key].Struct, t.variants[0].Enum
			f.Type = f.Type.WithLeaf(&shared)
		}
	}
	return root
}

// typeOf returns the Go type of a field of another, and notes that use of it.
func (s *sharer) typeOf(k *candidate, above *goType, f *model.Field, path []string) *goType {
	leaf := f.Type.Leaf()
	id := identity{kind: k, declaration: s.find(leaf), published: k.published, imported: above.imported || leaf.GoType != nil}
	if t := above.members[f.Name]; t != nil && !id.imported {
		return t
	}
	recorded := s.history.of[declOf(leaf)]
	if recorded != nil && recorded.Type == nil {
		recorded = nil
	}
	if (f.GivenTypeName != nil || recorded != nil || k.typing().ShareInGroup) && !id.imported {
		id.kind, id.given = nil, f.GivenTypeName.Or("")
		id.cluster = k.Resource.Scope == model.Cluster && id.declaration.hasSecret
	}
	if k.typing().ShareInGroup && recorded == nil && f.GivenTypeName == nil && leaf.Struct != nil && (len(path) == 1 || len(leaf.Members()) == 0) {
		id.role = fmt.Sprint(len(path) == 1, f.Name)
	}
	t := s.found[id]
	switch {
	case t == nil:
		t = &goType{
			kind: k, given: f.GivenTypeName, path: path, above: above, imported: id.imported, recorded: recorded,
			fieldNames: map[string]bool{}, listedIn: map[string]bool{}, members: map[string]*goType{}, uses: map[*goType]int{},
		}
		s.found[id], s.all = t, append(s.all, t)
	case t.kind == k && len(f.Name) < len(t.path[len(t.path)-1]):
		t.path, t.above = path, above
	}
	above.members[f.Name], t.sites = t, append(t.sites, site{above, f, cmp.Or(leaf.Struct, &model.Struct{}).Description})
	if above.uses[t]++; t.kind == k {
		t.fieldNames[f.Name], t.listedIn[f.Name] = true, t.listedIn[f.Name] || f.Type.Elem != nil
	}
	return t
}

// at returns the type at a path below t, or nil.
func (t *goType) at(path []string) *goType {
	for i := 0; i < len(path) && t != nil; i++ {
		t = t.members[path[i]]
	}
	return t
}
