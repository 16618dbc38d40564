package main

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"math/big"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strconv"
	"strings"

	"github.com/hashicorp/terraform-plugin-framework/attr"
	"github.com/hashicorp/terraform-plugin-framework/diag"
	"github.com/hashicorp/terraform-plugin-framework/path"
	"github.com/hashicorp/terraform-plugin-framework/resource"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/tfsdk"
	"github.com/hashicorp/terraform-plugin-go/tftypes"
)

// stored is a resource whose values are a T.
type stored[T any] struct {
	*acme
	name       string
	attributes map[string]schema.Attribute
}

func (s stored[T]) Metadata(_ context.Context, _ resource.MetadataRequest, r *resource.MetadataResponse) {
	r.TypeName = s.name
}

func (s stored[T]) Schema(_ context.Context, _ resource.SchemaRequest, r *resource.SchemaResponse) {
	r.Schema.Attributes = s.attributes
}

func failure(err error) (diags diag.Diagnostics) {
	if err != nil {
		diags.AddError("The cloud refused", err.Error())
	}
	return diags
}

func (s stored[T]) file(ctx context.Context, state tfsdk.State) string {
	var id attr.Value
	state.GetAttribute(ctx, path.Root("id"), &id)
	return filepath.Join(s.Dir, s.name+"-"+strings.Trim(id.String(), `"`)+".json")
}

// invent returns a value that the cloud chooses. Its numbers are beyond what a float64 holds.
func invent(t tftypes.Type) tftypes.Value {
	n := 1<<60 + 2*rand.Int64N(1<<40) + 1
	switch {
	case t.Is(tftypes.Number):
		return tftypes.NewValue(t, new(big.Float).SetInt64(n))
	case t.Is(tftypes.String):
		return tftypes.NewValue(t, fmt.Sprint("x", n))
	default:
		return tftypes.NewValue(t, []tftypes.Value{invent(tftypes.String)})
	}
}

// write stores a plan. What it leaves unknown is as it was, or else invented.
func (s stored[T]) write(ctx context.Context, plan, prior tftypes.Value, state *tfsdk.State) diag.Diagnostics {
	state.Raw, _ = tftypes.Transform(plan, func(at *tftypes.AttributePath, v tftypes.Value) (tftypes.Value, error) {
		if old, _, err := tftypes.WalkAttributePath(prior, at); !v.IsKnown() && !prior.IsNull() && err == nil {
			return old.(tftypes.Value), nil
		} else if !v.IsKnown() {
			return invent(v.Type()), nil
		}
		return v, nil
	})
	var values T
	diags := state.Get(ctx, &values)
	text, err := json.Marshal(values)
	if strings.Contains(string(text), `"Name":"forbidden"`) {
		state.Raw = prior
		return failure(fmt.Errorf("the name is taken: %s", text))
	}
	return append(diags, failure(errors.Join(err, os.WriteFile(s.file(ctx, *state), text, 0o600)))...)
}

func (s stored[T]) Create(ctx context.Context, q resource.CreateRequest, r *resource.CreateResponse) {
	r.Diagnostics = s.write(ctx, q.Plan.Raw, r.State.Raw, &r.State)
}

func (s stored[T]) Update(ctx context.Context, q resource.UpdateRequest, r *resource.UpdateResponse) {
	r.Diagnostics = s.write(ctx, q.Plan.Raw, q.State.Raw, &r.State)
}

func (s stored[T]) Read(ctx context.Context, q resource.ReadRequest, r *resource.ReadResponse) {
	text, err := os.ReadFile(s.file(ctx, q.State))
	if errors.Is(err, os.ErrNotExist) {
		r.State.RemoveResource(ctx)
		return
	}
	var values T
	r.Diagnostics = q.State.Get(ctx, &values)
	r.Diagnostics.Append(failure(json.Unmarshal(text, &values))...)
	r.Diagnostics.Append(r.State.Set(ctx, values)...)
}

func (s stored[T]) Delete(ctx context.Context, q resource.DeleteRequest, r *resource.DeleteResponse) {
	r.Diagnostics = failure(os.Remove(s.file(ctx, q.State)))
}

func (s stored[T]) ImportState(ctx context.Context, q resource.ImportStateRequest, r *resource.ImportStateResponse) {
	if n, err := strconv.ParseInt(q.ID, 10, 64); err == nil {
		r.Diagnostics = r.State.SetAttribute(ctx, path.Root("id"), n)
	} else if id, ok := strings.CutPrefix(q.ID, "balancers/"); ok {
		r.Diagnostics = r.State.SetAttribute(ctx, path.Root("id"), id)
	} else {
		r.Diagnostics = failure(fmt.Errorf("%q is no id", q.ID))
	}
}
