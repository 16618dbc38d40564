package plugin

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/msgpack"
	"google.golang.org/protobuf/reflect/protoreflect"
)

// Resource makes the calls for one type of resource to a running plugin.
type Resource struct {
	*Schema
	lease *Lease
}

// State is what a plugin last said of a resource. Its value is null if there is no resource.
type State struct {
	Value cty.Value
	// Private is data of the plugin's own, which it expects back.
	Private  []byte
	identity message
	// packed is the value as it was sent or received, if it has been. Most answers are the same bytes as the request, and
	// comparing those costs far less than decoding and comparing values.
	packed []byte
}

// Pack returns the state with its value encoded, for the calls and comparisons that follow.
func (r Resource) Pack(s State) (_ State, err error) {
	if s.packed == nil {
		s.packed, err = msgpack.Marshal(s.Value, r.Type)
	}
	return s, err
}

// With returns the state with another value.
func (s State) With(value cty.Value) State {
	s.Value, s.packed = value, nil
	return s
}

// HasValueOf reports whether two states have the same value, with nothing unknown.
func (s State) HasValueOf(known State) bool {
	return s.packed != nil && bytes.Equal(s.packed, known.packed) || s.Value.IsWhollyKnown() && s.Value.RawEquals(known.Value)
}

// Change is a plan, which can be applied by the Resource that made it.
type Change struct {
	Prior, Planned State
	Config         cty.Value
	// Replace has the fields whose change needs a new resource.
	Replace []cty.Path
	// Legacy says that the plugin is built on SDKv2, which does not tell null from a zero value.
	Legacy bool
}

// IsEmpty reports whether the resource is as its config wants it.
func (c Change) IsEmpty() bool {
	return c.Replace == nil && c.Planned.HasValueOf(c.Prior)
}

func (r Resource) newCall(method string) call {
	c := r.lease.process.newCall(method)
	c.resource = r.Name
	c.setText("type_name", strings.TrimPrefix(r.Name, DataPrefix))
	return c
}

// state returns the state in some fields of the response to a request that had another.
func (r Resource) state(m message, sent State, value, private, identity protoreflect.Name) (State, error) {
	s := State{Private: m.get(private).Bytes(), identity: m.child(identity)}
	if sent.packed != nil && bytes.Equal(sent.packed, m.child(value).get("msgpack").Bytes()) {
		s.Value, s.packed = sent.Value, sent.packed
		return s, nil
	}
	v, err := m.value(value, r.Type)
	if err != nil {
		return State{Value: r.Null()}, fmt.Errorf("%w that fits its schema: %w", ErrNoAnswer, err)
	}
	return s.With(r.AsState(v)), nil
}

// Validate asks whether a config is valid.
func (r Resource) Validate(ctx context.Context, config cty.Value) error {
	method := "ValidateResourceConfig"
	if strings.HasPrefix(r.Name, DataPrefix) {
		method = "ValidateDataResourceConfig"
	}
	c := r.newCall(method)
	if err := c.setValue("config", r.Complete(config), r.Type); err != nil {
		return err
	}
	_, err := c.send(ctx)
	return err
}

// Upgrade returns the value of a state, given its attributes as a state file has them and the version of its schema.
func (r Resource) Upgrade(ctx context.Context, version int64, attributes []byte) (cty.Value, error) {
	if version > r.Version {
		return r.Null(), fmt.Errorf("the state is of schema version %d, and this plugin knows only %d. Run the newer plugin again", version, r.Version)
	}
	c := r.newCall("UpgradeResourceState")
	c.Set(c.field("version"), protoreflect.ValueOfInt64(version))
	c.newChild("raw_state").setBytes("json", attributes)
	response, err := c.send(ctx)
	if err != nil {
		return r.Null(), err
	}
	value, err := response.value("upgraded_state", r.Type)
	if err != nil {
		return r.Null(), err
	} else if value.IsNull() {
		return value, errors.New("the plugin upgraded the state to nothing")
	}
	return r.AsState(value), nil
}

// Read returns the state of a resource as it is now.
func (r Resource) Read(ctx context.Context, prior State) (State, error) {
	c := r.newCall("ReadResource")
	c.setBytes("private", prior.Private)
	c.setChild("current_identity", prior.identity)
	prior, err := r.Pack(prior)
	if err != nil {
		return prior, err
	}
	c.newChild("current_state").setBytes("msgpack", prior.packed)
	response, err := c.send(ctx)
	if err != nil {
		return prior, err
	}
	state, err := r.state(response, prior, "new_state", "private", "new_identity")
	if state.packed == nil {
		state = state.With(cty.UnknownAsNull(state.Value))
	}
	return state, err
}

// ReadData returns what a data source finds for a config.
func (r Resource) ReadData(ctx context.Context, config cty.Value) (State, error) {
	c := r.newCall("ReadDataSource")
	if err := c.setValue("config", r.Complete(config), r.Type); err != nil {
		return State{}, err
	}
	response, err := c.send(ctx)
	if err != nil {
		return State{}, err
	}
	value, err := response.value("state", r.Type)
	if err != nil {
		return State{}, err
	} else if value.IsNull() {
		return State{}, errors.New("the data source found nothing")
	}
	return State{Value: cty.UnknownAsNull(r.AsState(value))}, nil
}

// Import returns the state of the resource with an id, which is yet to be read.
func (r Resource) Import(ctx context.Context, id string) (State, error) {
	c := r.newCall("ImportResourceState")
	c.setText("id", id)
	response, err := c.send(ctx)
	if err != nil {
		return State{Value: r.Null()}, err
	}
	// Some plugins add the resources that belong to it.
	for _, imported := range response.children("imported_resources") {
		if imported.get("type_name").String() == r.Name {
			return r.state(imported, State{}, "state", "private", "identity")
		}
	}
	return State{Value: r.Null()}, nil
}

// Plan returns what it takes to bring a resource in line with a config. A null prior state plans a create, and a null
// config a delete.
func (r Resource) Plan(ctx context.Context, prior State, config cty.Value) (Change, error) {
	change := Change{Prior: prior, Config: r.Complete(r.Respell(config, prior.Value))}
	if config.IsNull() && !r.lease.process.plansDestroy {
		change.Planned = prior.With(r.Null())
		return change, nil
	}
	c := r.newCall("PlanResourceChange")
	c.setBytes("prior_private", prior.Private)
	c.setChild("prior_identity", prior.identity)
	var err error
	change.Prior, err = r.Pack(prior)
	c.newChild("prior_state").setBytes("msgpack", change.Prior.packed)
	if err := errors.Join(err, c.setValue("config", change.Config, r.Type), c.setValue("proposed_new_state", r.Propose(prior.Value, change.Config), r.Type)); err != nil {
		return change, err
	}
	response, err := c.send(ctx)
	if err != nil {
		return change, err
	}
	if change.Planned, err = r.state(response, change.Prior, "planned_state", "planned_private", "planned_identity"); err != nil {
		return change, err
	}
	if change.Legacy = response.has("legacy_type_system"); change.Planned.Value.IsNull() != config.IsNull() {
		return change, errors.New("the plugin planned a delete that it was not asked for, or no delete when it was")
	}
	if !prior.Value.IsNull() && !config.IsNull() {
		var paths []cty.Path
		for _, path := range response.children("requires_replace") {
			paths = append(paths, pathIn(path))
		}
		change.Replace = r.Forcing(paths, prior.Value, change.Planned.Value)
	}
	return change, nil
}

// Apply carries out a change. After an error the state is still the best that is known, and may be of a resource that
// was made in part. When ctx ends the plugin is told to stop, and its answer is awaited for a little longer.
func (r Resource) Apply(ctx context.Context, change Change) (State, error) {
	c := r.newCall("ApplyResourceChange")
	c.setBytes("planned_private", change.Planned.Private)
	c.setChild("planned_identity", change.Planned.identity)
	if err := errors.Join(c.setValue("prior_state", change.Prior.Value, r.Type), c.setValue("config", change.Config, r.Type),
		c.setValue("planned_state", change.Planned.Value, r.Type), r.lease.process.usable(), ctx.Err()); err != nil {
		return change.Prior, err
	}
	defer context.AfterFunc(ctx, r.lease.giveUp)()
	response, err := c.send(context.WithoutCancel(ctx))
	if errors.Is(err, ErrNoAnswer) && !r.lease.process.stopped.Load() {
		return change.Prior, err
	}
	if err != nil && r.lease.process.stopped.Load() {
		why := "because the provider is shutting down"
		if ctx.Err() != nil {
			why = "because the time was up"
		}
		err = fmt.Errorf("%w %s: %w", ErrInterrupted, why, err)
	}
	state, undecoded := r.state(response, State{}, "new_state", "private", "new_identity")
	if err = errors.Join(err, undecoded); err != nil && state.Value.IsNull() {
		return change.Prior, err
	}
	if err == nil && state.Value.IsNull() != change.Config.IsNull() {
		return change.Prior, fmt.Errorf("%w that says what became of the resource", ErrNoAnswer)
	}
	return state.With(cty.UnknownAsNull(state.Value)), err
}
