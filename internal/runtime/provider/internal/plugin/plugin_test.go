package plugin

import (
	"context"
	"errors"
	"fmt"
	"os"
	"runtime"
	"strings"
	"testing"
	"time"

	"github.com/hashicorp/terraform-plugin-sdk/v2/diag"
	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"
	sdk "github.com/hashicorp/terraform-plugin-sdk/v2/plugin"

	"github.com/kindgen/kindgen/internal/runtime/provider/internal/plan"
	"github.com/kindgen/kindgen/internal/testkit/fixture"
)

// TestMain serves as the plugin when the tests start their own program as one.
func TestMain(m *testing.M) {
	if os.Getenv("TF_PLUGIN_MAGIC_COOKIE") == "" {
		os.Exit(m.Run())
	}
	var ballast []string
	create := func(ctx context.Context, d *schema.ResourceData, _ any) diag.Diagnostics {
		switch d.SetId("made"); d.Get("name") {
		case "slow":
			<-ctx.Done()
			return diag.FromErr(ctx.Err())
		case "greedy":
			ballast = append(ballast, strings.Repeat("x", 200<<20))
		case "crash":
			panic("out of luck")
		}
		return nil
	}
	sdk.Serve(&sdk.ServeOpts{ProviderFunc: func() *schema.Provider {
		return &schema.Provider{
			Schema: map[string]*schema.Schema{"token": {Type: schema.TypeString, Required: true}},
			ResourcesMap: map[string]*schema.Resource{"test_thing": {
				Schema:        map[string]*schema.Schema{"name": {Type: schema.TypeString, Required: true, ForceNew: true}},
				CreateContext: create, ReadContext: schema.NoopContext, DeleteContext: schema.NoopContext,
			}},
		}
	}})
}

func newPool(t *testing.T) *Pool {
	t.Parallel()
	program, err := os.Executable()
	fixture.Must(t, err)
	limits := DefaultLimits
	limits.Patience = time.Minute
	p := &Pool{Name: "test", File: program, Limits: limits, Resources: map[string]func(*plan.Field){"test_thing": func(*plan.Field) {}}}
	t.Cleanup(p.Close)
	return p
}

func acquire(t *testing.T, p *Pool, user, token string) *Lease {
	t.Helper()
	lease, err := p.Acquire(t.Context(), Request{User: user, Settings: map[string]any{"token": token}})
	fixture.Must(t, err)
	return lease
}

// use returns the process that a user is given.
func use(t *testing.T, p *Pool, user, token string) *process {
	t.Helper()
	lease := acquire(t, p, user, token)
	defer lease.Release()
	return lease.process
}

func planned(t *testing.T, lease *Lease, prior *State, name string) (Resource, Change) {
	t.Helper()
	r, err := lease.Resource("test_thing")
	fixture.Must(t, err)
	config, err := r.Decode(map[string]any{"name": name})
	fixture.Must(t, err)
	if prior == nil {
		prior = &State{Value: r.Null()}
	}
	change, err := r.Plan(t.Context(), *prior, config)
	fixture.Must(t, err)
	return r, change
}

func TestTheLifeOfAResourceInProtocol5(t *testing.T) {
	lease := acquire(t, newPool(t), "a", "t")
	r, change := planned(t, lease, nil, "a")
	state, err := r.Apply(t.Context(), change)
	fixture.Must(t, err)
	state, err = r.Read(t.Context(), state)
	fixture.Must(t, err)
	_, same := planned(t, lease, &state, "a")
	_, other := planned(t, lease, &state, "b")
	fixture.Equal(t, "the plans", fmt.Sprint(lease.process.protocol, change.IsEmpty(), same.IsEmpty(), other.IsEmpty(), other.Replace), "5 false true false [[{{} name}]]")

	change, err = r.Plan(t.Context(), state, r.Null())
	fixture.Must(t, err)
	if state, err = r.Apply(t.Context(), change); err != nil || !state.Value.IsNull() {
		t.Errorf("the delete gave %#v and %v", state.Value, err)
	}
	_, err = lease.Resource("test_other")
	fixture.Contains(t, fmt.Sprint(err), "has no resource test_other")
}

func TestEachSetOfSettingsHasOneProcess(t *testing.T) {
	p := newPool(t)
	first := use(t, p, "a", "one")
	if use(t, p, "b", "one") != first || use(t, p, "a", "two") == first || use(t, p, "b", "one") != first {
		t.Fatal("the processes do not follow the settings")
	}
	use(t, p, "b", "two")
	<-first.ended

	_, err := p.Acquire(t.Context(), Request{User: "c", Settings: map[string]any{}})
	fixture.Contains(t, fmt.Sprint(err), "Missing required argument")
}

func TestAProcessIsReplaced(t *testing.T) {
	t.Parallel()
	for name, spend := range map[string]func(*testing.T, *Pool, *Lease){
		"when it is old":  func(_ *testing.T, p *Pool, _ *Lease) { p.Limits.Age = 0 },
		"when it is idle": func(_ *testing.T, p *Pool, _ *Lease) { p.Limits.Idle = 0 },
		"when it has grown": func(t *testing.T, _ *Pool, lease *Lease) {
			if runtime.GOOS != "linux" {
				t.Skip("only Linux tells how large a process is")
			}
			r, change := planned(t, lease, nil, "greedy")
			_, err := r.Apply(t.Context(), change)
			fixture.Must(t, err)
		},
		"when it has died": func(t *testing.T, _ *Pool, lease *Lease) {
			r, change := planned(t, lease, nil, "crash")
			if _, err := r.Apply(t.Context(), change); !errors.Is(err, ErrCrashed) || !errors.Is(err, ErrNoAnswer) || !strings.Contains(err.Error(), "panic: out of luck") {
				t.Errorf("got %v", err)
			}
			if _, err := r.Apply(t.Context(), change); err == nil || errors.Is(err, ErrNoAnswer) {
				t.Errorf("a call that was never sent gave %v", err)
			}
		},
	} {
		t.Run(name, func(t *testing.T) {
			p := newPool(t)
			first := use(t, p, "a", "t")
			p.Tidy()
			lease := acquire(t, p, "a", "t")
			fixture.Equal(t, "whether it is kept until then", lease.process == first, true)
			spend(t, p, lease)
			lease.Release()
			p.Tidy()
			<-first.ended
			if err := use(t, p, "a", "t").usable(); err != nil {
				t.Error(err)
			}
		})
	}
}

func TestATimeoutStopsThePluginOnlyWhenNoOtherCallIsUnderWay(t *testing.T) {
	p := newPool(t)
	late, other := acquire(t, p, "a", "t"), acquire(t, p, "b", "t")
	r, change := planned(t, late, nil, "slow")
	ctx, cancel := context.WithTimeout(t.Context(), time.Second)
	defer cancel()
	answered := make(chan string)
	go func() {
		state, err := r.Apply(ctx, change)
		answered <- fmt.Sprint(plan.Encode(state.Value), errors.Is(err, ErrInterrupted))
	}()
	for use(t, p, "c", "t") == late.process {
		time.Sleep(10 * time.Millisecond)
	}
	fixture.Must(t, other.process.usable())
	other.Release()
	fixture.Equal(t, "the answer", <-answered, "map[id:made name:slow] true")
	late.Release()
	<-late.process.ended
}

func TestAFileThatIsNoPlugin(t *testing.T) {
	p := newPool(t)
	p.File = t.TempDir()
	_, err := p.Acquire(t.Context(), Request{})
	fixture.Contains(t, fmt.Sprint(err), "starting the plugin "+p.File)
}

func TestThePluginLogsNothing(t *testing.T) {
	t.Setenv("TF_LOG_PATH", "file")
	t.Setenv("TF_LOG_SDK_PROTO_DATA_DIR", "folder")
	t.Setenv("CLOUD_REGION", "north")
	env := strings.Join(environment("my-cloud", false), " ")
	if fixture.Contains(t, env, "CLOUD_REGION=north", "TF_LOG_PROVIDER_MY_CLOUD=off"); strings.Contains(env, "TF_LOG_PATH") || strings.Contains(env, "DATA_DIR=folder") {
		t.Error("it would write files")
	}
}
