package types

import (
	"slices"

	"github.com/kindgen/kindgen/internal/model"
)

// conditionFile holds the methods for a package's lists of conditions.
type conditionFile struct {
	Package string
	Lists   []conditionList
}

// conditionList is a struct that has conditions, or a kind whose status does.
type conditionList struct {
	// Struct has the methods Find, IsTrue, Set and Remove, and Field holds the conditions.
	Struct, Field             string
	Find, IsTrue, Set, Remove string
	condition
	// Status is set for a kind that leaves the work to its status. Field is then the status.
	Status *conditionList
	// StatusIsPointer says that a kind may have no status.
	StatusIsPointer bool
}

// condition is the Go type of one, and its members.
type condition struct {
	Item              string
	Type, State, Time conditionMember
}

// conditionMember is a member of a condition. One that is not there has no Name.
type conditionMember struct {
	Name, Type        string
	IsPointer, IsText bool
}

var metaCondition = condition{
	"metav1.Condition", conditionMember{Name: "Type", Type: "string"}, conditionMember{Name: "Status"}, conditionMember{Name: "LastTransitionTime"},
}

// Setter names the function that sets one in a list, for all the structs that have such a list.
func (c condition) Setter() string {
	if c == metaCondition {
		return "setCondition"
	}
	return "setListed" + c.Item
}

// Conditions returns each type of condition once.
func (f conditionFile) Conditions() (all []condition) {
	for _, l := range f.Lists {
		if !slices.Contains(all, l.condition) {
			all = append(all, l.condition)
		}
	}
	return all
}

// Needs reports whether the file uses the package metav1 or time.
func (f conditionFile) Needs(pkg string) bool {
	return slices.ContainsFunc(f.Lists, func(l conditionList) bool { return l.Time.Name != "" && l.Time.IsText == (pkg == "time") })
}

func conditionsOf(p *Package) conditionFile {
	file, decls := conditionFile{Package: p.Name}, map[string]*Decl{}
	for _, f := range p.Files {
		for _, d := range f.Decls {
			decls[d.Name] = d
		}
	}
	for _, f := range p.Files {
		for _, d := range f.Decls {
			list, ok := listIn(d, decls)
			if status := d.member("status"); !ok && d.Kind != nil && status != nil && status.isDeclared() {
				var held conditionList
				held, ok = listIn(decls[status.Type.leaf().Name], decls)
				list.Field, list.condition, list.Status, list.StatusIsPointer = status.Name, held.condition, &held, status.Type.Op == Pointer
			}
			if ok {
				file.Lists = append(file.Lists, list)
			}
		}
	}
	return file
}

// member returns the one with a JSON name, or nil.
func (d *Decl) member(json string) *Member {
	if i := slices.IndexFunc(d.Members, func(m Member) bool { return m.source != nil && m.source.JSONName == json }); i >= 0 {
		return &d.Members[i]
	}
	return nil
}

// isDeclared reports whether a member is a struct of its own package, or a pointer to one.
func (m *Member) isDeclared() bool { return m.source.Type.Struct != nil && m.source.Type.GoType == nil }

// listIn returns the names of a struct's methods, and whether it has a list called conditions, whose items have a type and a status.
func listIn(d *Decl, decls map[string]*Decl) (list conditionList, ok bool) {
	list = conditionList{
		Struct: d.Name, Find: d.methodName("FindCondition"), IsTrue: d.methodName("IsConditionTrue"), Set: d.methodName("SetCondition"), Remove: d.methodName("RemoveCondition"),
	}
	m := d.member("conditions")
	if m == nil || m.Type.Op != Slice || m.Type.Elem.Op != "" || m.source.Type.Elem.GoType != nil {
		return list, false
	}
	item := m.source.Type.Elem
	if list.Field, list.condition = m.Name, metaCondition; item.Struct == nil {
		return list, item.Form == model.Condition
	}
	held := decls[m.Type.Elem.Name]
	list.condition = condition{held.Name, conditionMemberOf(held, "type", model.String), conditionMemberOf(held, "status", model.String), conditionMemberOf(held, "lastTransitionTime", model.Time)}
	if list.Time.Name == "" {
		list.Time = conditionMemberOf(held, "lastTransitionTime", model.String)
	}
	return list, list.Type.Name != "" && list.State.Name != ""
}

func conditionMemberOf(d *Decl, json string, form model.Form) conditionMember {
	m := d.member(json)
	if m == nil || m.source.Type.Form != form || m.source.Type.GoType != nil {
		return conditionMember{}
	}
	return conditionMember{Name: m.Name, Type: m.Type.leaf().Name, IsPointer: m.Type.Op == Pointer, IsText: form == model.String}
}
