package model

// Page is what a provider's docs say of a resource, for suggest.
type Page struct {
	// Fields holds the text for each field by its label, whether or not the schema describes it too.
	Fields map[string]string
	// Import holds the paragraphs and the code that say how it is imported.
	Import []string
}

// Example is a Terraform config from a provider's docs.
type Example struct{ Objects []*ExampleObject }

// Address names a block of an Example. Type is the Label of its Terraform, such as acme_disk or data.acme_image.
type Address struct{ Type, Label string }

// ExampleObject is a resource or data block.
type ExampleObject struct {
	Address
	Body      *ExampleValue
	DependsOn []Address
}

// Object returns the block at an address, or nil.
func (e *Example) Object(at Address) *ExampleObject {
	for _, o := range e.Objects {
		if o.Address == at {
			return o
		}
	}
	return nil
}

// Placeholder stands in an example for text that only the reader knows.
const Placeholder = "CHANGE-ME"

// ExampleValue is an expression, worked out as far as it can be without a provider. It has one of Scalar, Items and
// Members, or none if it is null. The nested blocks of one name are Items.
type ExampleValue struct {
	// Scalar is a string, bool, int64 or float64.
	Scalar  any
	Items   []*ExampleValue
	Members map[string]*ExampleValue
	// Code is the expression as the page has it.
	Code string
	// Open says that Placeholder stands for some or all of it, and FromFile that this is what a file holds.
	Open, FromFile bool
	// Link is set if it is an attribute of another block, and nothing more. Uses holds every block that it reads.
	Link *Link
	Uses []Address
}

// Link leads to an attribute of a block. Path has no indexes.
type Link struct {
	Address
	Path []string
}

// IsNull reports whether it leaves its field unset. It may be nil.
func (v *ExampleValue) IsNull() bool {
	return v == nil || v.Scalar == nil && v.Items == nil && v.Members == nil
}

// JSON returns it as plain data.
func (v *ExampleValue) JSON() any {
	switch {
	case v.Items != nil:
		items := make([]any, len(v.Items))
		for i, item := range v.Items {
			items[i] = item.JSON()
		}
		return items
	case v.Members != nil:
		members := make(map[string]any, len(v.Members))
		for name, member := range v.Members {
			members[name] = member.JSON()
		}
		return members
	default:
		return v.Scalar
	}
}
