package plugin

import (
	"context"
	"fmt"
	"time"

	// These register the protocol's messages, whose own packages are internal.
	_ "github.com/hashicorp/terraform-plugin-go/tfprotov5/tf5server"
	_ "github.com/hashicorp/terraform-plugin-go/tfprotov6/tf6server"
	"github.com/zclconf/go-cty/cty"
	ctyjson "github.com/zclconf/go-cty/cty/json"
	"github.com/zclconf/go-cty/cty/msgpack"
	"google.golang.org/grpc"
	"google.golang.org/protobuf/reflect/protoreflect"
	"google.golang.org/protobuf/reflect/protoregistry"
)

// message is a message of protocol 5 or 6. The two agree on the names of all the fields that are used here.
type message struct{ protoreflect.Message }

func (m message) field(name protoreflect.Name) protoreflect.FieldDescriptor {
	return m.Descriptor().Fields().ByName(name)
}

func (m message) has(name protoreflect.Name) bool {
	field := m.field(name)
	return field != nil && m.Has(field)
}

func (m message) get(name protoreflect.Name) protoreflect.Value { return m.Get(m.field(name)) }

func (m message) child(name protoreflect.Name) message { return message{m.get(name).Message()} }

func (m message) children(name protoreflect.Name) []message {
	list := m.get(name).List()
	all := make([]message, list.Len())
	for i := range all {
		all[i] = message{list.Get(i).Message()}
	}
	return all
}

func (m message) newChild(name protoreflect.Name) message {
	return message{m.Mutable(m.field(name)).Message()}
}

func (m message) setText(name protoreflect.Name, text string) {
	m.Set(m.field(name), protoreflect.ValueOfString(text))
}

func (m message) setBytes(name protoreflect.Name, data []byte) {
	m.Set(m.field(name), protoreflect.ValueOfBytes(data))
}

// setChild sets a field to a part of an earlier response, if that had one.
func (m message) setChild(name protoreflect.Name, child message) {
	if child.Message != nil && child.IsValid() {
		m.Set(m.field(name), protoreflect.ValueOfMessage(child.Message))
	}
}

func (m message) setValue(name protoreflect.Name, value cty.Value, t cty.Type) error {
	data, err := msgpack.Marshal(value, t)
	m.newChild(name).setBytes("msgpack", data)
	return err
}

func (m message) value(name protoreflect.Name, t cty.Type) (cty.Value, error) {
	switch held := m.child(name); {
	case held.has("msgpack"):
		return msgpack.Unmarshal(held.get("msgpack").Bytes(), t)
	case held.has("json"):
		return ctyjson.Unmarshal(held.get("json").Bytes(), t)
	default:
		return cty.NullVal(t), nil
	}
}

// namesIn5 has the methods that protocol 5 knows by another name.
var namesIn5 = map[string]string{
	"GetProviderSchema": "GetSchema", "ValidateProviderConfig": "PrepareProviderConfig", "ConfigureProvider": "Configure",
	"ValidateResourceConfig": "ValidateResourceTypeConfig", "ValidateDataResourceConfig": "ValidateDataSourceConfig", "StopProvider": "Stop",
}

// maxMessage is far more than the largest schema needs.
const maxMessage = 256 << 20

// call is a request that is yet to be sent.
type call struct {
	message
	process *process
	// path is what gRPC calls it. method and resource are for the Observer.
	path, method, resource string
	response               message
}

// newCall returns an empty request for a method, by its name in protocol 6.
func (p *process) newCall(method string) call {
	name := method
	if old, ok := namesIn5[method]; ok && p.protocol == 5 {
		name = old
	}
	service := fmt.Sprintf("tfplugin%d.Provider", p.protocol)
	// The imports above have registered all of these.
	found, _ := protoregistry.GlobalFiles.FindDescriptorByName(protoreflect.FullName(service + "." + name))
	empty := func(d protoreflect.MessageDescriptor) message {
		t, _ := protoregistry.GlobalTypes.FindMessageByName(d.FullName())
		return message{t.New()}
	}
	described := found.(protoreflect.MethodDescriptor)
	c := call{message: empty(described.Input()), process: p, path: "/" + service + "/" + name, method: method, response: empty(described.Output())}
	if c.field("client_capabilities") != nil {
		capabilities := c.newChild("client_capabilities")
		capabilities.Set(capabilities.field("write_only_attributes_allowed"), protoreflect.ValueOfBool(true))
	}
	return c
}

// send returns the response. If the error is Problems, there is a response too.
func (c call) send(ctx context.Context) (_ message, err error) {
	if observe, began := c.process.observe, time.Now(); observe != nil {
		defer func() { observe(c.method, c.resource, time.Since(began), err) }()
	}
	err = c.process.connection.Invoke(ctx, c.path, c.Interface(), c.response.Interface(), grpc.MaxCallRecvMsgSize(maxMessage))
	if err != nil {
		return c.response, c.process.unanswered(ctx, err)
	}
	return c.response, problemsIn(c.response)
}
