package main

import (
	"context"
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"hash/crc32"
	"maps"
	"os"
	"strings"

	"github.com/hashicorp/terraform-plugin-framework/diag"
	"github.com/hashicorp/terraform-plugin-framework/path"
	"github.com/hashicorp/terraform-plugin-framework/resource"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/tfsdk"
	"github.com/hashicorp/terraform-plugin-go/tfprotov6"
	"github.com/hashicorp/terraform-plugin-go/tftypes"
	"github.com/zclconf/go-cty/cty"
	ctyjson "github.com/zclconf/go-cty/cty/json"
	"github.com/zclconf/go-cty/cty/msgpack"
)

// stored is a plugin-framework resource that keeps its values in the cloud.
type stored struct {
	name   string
	schema schema.Schema
}

func (s stored) Metadata(_ context.Context, _ resource.MetadataRequest, r *resource.MetadataResponse) {
	r.TypeName = s.name
}

// isNewer says that the plugin plays a later version of itself, whose tokens have a prefix.
var isNewer = os.Getenv("LAB_NEWER") != ""

func (s stored) Schema(_ context.Context, _ resource.SchemaRequest, r *resource.SchemaResponse) {
	if r.Schema = s.schema; isNewer {
		r.Schema.Version = 1
	}
}

func (s stored) UpgradeState(context.Context) map[int64]resource.StateUpgrader {
	return map[int64]resource.StateUpgrader{0: {PriorSchema: &s.schema, StateUpgrader: func(_ context.Context, q resource.UpgradeStateRequest, r *resource.UpgradeStateResponse) {
		v := decode(q.State.Raw)
		if note("upgrade", v["name"].(string), fmt.Sprint(v["peer_ids"])); v["token"] != nil {
			v["token"] = fmt.Sprint("v1:", v["token"])
		}
		encode(v, &r.State)
	}}}
}

func ctyType(t tftypes.Type) cty.Type { return must(ctyjson.UnmarshalType(must(json.Marshal(t)))) }

func toCty(value tftypes.Value, t tftypes.Type) cty.Value {
	return must(msgpack.Unmarshal(must(tfprotov6.NewDynamicValue(t, value)).MsgPack, ctyType(t)))
}

// decode returns values as a state file has them. What is unknown is null.
func decode(value tftypes.Value) (v values) {
	t := value.Type()
	must(0, json.Unmarshal(must(ctyjson.Marshal(cty.UnknownAsNull(toCty(value, t)), ctyType(t))), &v))
	return v
}

func encode(v values, state *tfsdk.State) {
	state.Raw = must(tfprotov6.RawState{JSON: must(json.Marshal(v))}.Unmarshal(state.Schema.Type().TerraformType(context.Background())))
}

// choose gives each unknown attribute of a plan a text that follows from the attributes beside it.
func choose(plan tftypes.Value) tftypes.Value {
	return must(tftypes.Transform(plan, func(_ *tftypes.AttributePath, v tftypes.Value) (tftypes.Value, error) {
		var members map[string]tftypes.Value
		if v.IsNull() || !v.Type().Is(tftypes.Object{}) {
			return v, nil
		}
		must(0, v.As(&members))
		beside := decode(v)
		delete(beside, "id")
		members, sum := maps.Clone(members), crc32.ChecksumIEEE(must(json.Marshal(beside)))
		for name, member := range members {
			if !member.IsKnown() {
				members[name] = tftypes.NewValue(tftypes.String, fmt.Sprintf("%s-%x", name, sum))
			}
		}
		return tftypes.NewValue(v.Type(), members), nil
	}))
}

func failure(err error) (diags diag.Diagnostics) {
	if err != nil {
		diags.AddError("The cloud says", err.Error())
	}
	return diags
}

func (s stored) isVault() bool { return s.name == "lab_vault" || s.name == "lab_safe" }

// write stores a plan, and sets the state unless that failed whole. Half of the work leaves out the note.
func (s stored) write(ctx context.Context, operation string, v values, config tfsdk.Config, state *tfsdk.State) diag.Diagnostics {
	inCloud := maps.Clone(v)
	if s.isVault() {
		inCloud["pin"] = decode(config.Raw)["pin_wo"]
	}
	err := perform(ctx, operation, inCloud, func(whole bool) {
		if !whole {
			v["note"], inCloud["note"] = nil, nil
		}
		save(v["id"].(string), inCloud)
	})
	if err == nil || errors.Is(err, errPartly) {
		encode(v, state)
	}
	return failure(err)
}

func (s stored) Create(ctx context.Context, q resource.CreateRequest, r *resource.CreateResponse) {
	v := decode(choose(q.Plan.Raw))
	// Only a shape is the same each time that it is made.
	if v["id"] = v["name"]; s.name != "lab_shape" {
		v["id"] = rand.Text()
	}
	if s.isVault() {
		v["token"] = rand.Text()
		r.Private.SetKey(ctx, "receipt", must(json.Marshal(v["id"])))
	}
	r.Diagnostics = s.write(ctx, "create", v, q.Config, &r.State)
}

func (s stored) Update(ctx context.Context, q resource.UpdateRequest, r *resource.UpdateResponse) {
	v := decode(choose(q.Plan.Raw))
	if s.isVault() {
		if receipt, _ := q.Private.GetKey(ctx, "receipt"); receipt == nil {
			note("no-receipt", v["name"].(string))
		}
	}
	r.Diagnostics = s.write(ctx, "update", v, q.Config, &r.State)
}

func (s stored) Read(ctx context.Context, q resource.ReadRequest, r *resource.ReadResponse) {
	v := decode(q.State.Raw)
	r.Diagnostics = failure(perform(ctx, "read", v, func(bool) {
		found := load(v["id"].(string))
		if v["id"] == "by-name" && v["name"] != nil {
			found = load(v["name"].(string))
		}
		if found == nil {
			r.State.RemoveResource(ctx)
			return
		}
		for name := range v {
			if name != "token" && name != "password" && name != "pin_wo" {
				v[name] = found[name]
			}
		}
		encode(v, &r.State)
	}))
}

func (s stored) Delete(ctx context.Context, q resource.DeleteRequest, r *resource.DeleteResponse) {
	v := decode(q.State.Raw)
	r.Diagnostics = failure(perform(ctx, "delete", v, func(bool) { remove(v["id"].(string)) }))
}

func (s stored) ImportState(ctx context.Context, q resource.ImportStateRequest, r *resource.ImportStateResponse) {
	r.Diagnostics = r.State.SetAttribute(ctx, path.Root("id"), strings.TrimPrefix(q.ID, "alias/"))
}
