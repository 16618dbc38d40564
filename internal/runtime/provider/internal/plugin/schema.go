package plugin

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"sync"

	ctyjson "github.com/zclconf/go-cty/cty/json"
	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/reflect/protoreflect"

	"github.com/kindgen/kindgen/internal/runtime/provider/internal/plan"
)

// DataPrefix starts the name of a data source, wherever a resource's could stand.
const DataPrefix = "data."

// Schema describes a type of resource, whose name is that of its Field.
type Schema struct {
	*plan.Field
	Version int64
}

// description is what a plugin says of itself.
type description struct {
	settings *plan.Field
	// resources holds a function for each wanted one. Most are never used, and take far less memory as they were sent.
	resources map[string]func() (*Schema, error)
	// plansDestroy says that it expects a plan before a delete, and startsAlone that a process works without first being
	// asked for its schema.
	plansDestroy, startsAlone bool
}

// describe returns the schemas of the settings and of the wanted resources.
func (p *process) describe(ctx context.Context, wanted map[string]func(*plan.Field)) (*description, error) {
	response, err := p.newCall("GetProviderSchema").send(ctx)
	if err != nil {
		return nil, fmt.Errorf("reading the plugin's schema: %w", err)
	}
	capabilities := response.child("server_capabilities")
	d := &description{
		resources:    map[string]func() (*Schema, error){},
		plansDestroy: capabilities.has("plan_destroy"), startsAlone: capabilities.has("get_provider_schema_optional"),
	}
	var r schemaReader
	d.settings = r.block("", plan.Single, response.child("provider").child("block"))
	for name, mark := range wanted {
		schemas := response.get("resource_schemas")
		key, isData := strings.CutPrefix(name, DataPrefix)
		if isData {
			schemas = response.get("data_source_schemas")
		}
		if found := schemas.Map().Get(protoreflect.ValueOfString(key).MapKey()); found.IsValid() {
			d.resources[name] = lazySchema(name, found.Message(), mark)
		}
	}
	return d, r.err
}

func lazySchema(name string, sent protoreflect.Message, mark func(*plan.Field)) func() (*Schema, error) {
	packed, err := proto.Marshal(sent.Interface())
	t := sent.Type()
	return sync.OnceValues(func() (*Schema, error) {
		var r schemaReader
		m := message{t.New()}
		if err := errors.Join(err, proto.Unmarshal(packed, m.Interface())); err != nil {
			return nil, err
		}
		schema := &Schema{r.block(name, plan.Single, m.child("block")), m.get("version").Int()}
		mark(schema.Field)
		return schema, r.err
	})
}

type schemaReader struct{ err error }

func (r *schemaReader) block(name string, nesting plan.Nesting, block message) *plan.Field {
	members := r.attributes(block)
	for _, nested := range block.children("block_types") {
		members = append(members, r.block(nested.get("type_name").String(), plan.Nesting(nested.get("nesting").Enum()), nested.child("block")))
	}
	return (&plan.Field{Name: name, Block: true}).Nest(nesting, members)
}

func (r *schemaReader) attributes(holder message) (all []*plan.Field) {
	for _, a := range holder.children("attributes") {
		f := &plan.Field{
			Name: a.get("name").String(), Required: a.has("required"), Optional: a.has("optional"), Computed: a.has("computed"),
			Sensitive: a.has("sensitive"), WriteOnly: a.has("write_only"),
		}
		var err error
		if a.has("nested_type") {
			nested := a.child("nested_type")
			f.Nest(plan.Nesting(nested.get("nesting").Enum()), r.attributes(nested))
		} else if f.Type, err = ctyjson.UnmarshalType(a.get("type").Bytes()); err != nil {
			r.err = errors.Join(r.err, fmt.Errorf("the plugin's schema has a bad type for %s: %w", f.Name, err))
			continue
		}
		all = append(all, f)
	}
	return all
}
