// Package clients runs k8s.io/code-generator in process, for deepcopy, clientset, listers, informers and apply
// configurations.
package clients

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"os"
	"path"
	"slices"
	"sync"

	applyargs "k8s.io/code-generator/cmd/applyconfiguration-gen/args"
	applygen "k8s.io/code-generator/cmd/applyconfiguration-gen/generators"
	clientargs "k8s.io/code-generator/cmd/client-gen/args"
	clientgen "k8s.io/code-generator/cmd/client-gen/generators"
	clienttypes "k8s.io/code-generator/cmd/client-gen/types"
	deepcopyargs "k8s.io/code-generator/cmd/deepcopy-gen/args"
	deepcopygen "k8s.io/code-generator/cmd/deepcopy-gen/generators"
	informerargs "k8s.io/code-generator/cmd/informer-gen/args"
	informergen "k8s.io/code-generator/cmd/informer-gen/generators"
	listerargs "k8s.io/code-generator/cmd/lister-gen/args"
	listergen "k8s.io/code-generator/cmd/lister-gen/generators"
	"k8s.io/gengo/v2/generator"
	"k8s.io/gengo/v2/namer"
	"k8s.io/klog/v2"

	gotypes "github.com/kindgen/kindgen/internal/emit/types"
	"github.com/kindgen/kindgen/internal/interrupt"
	"github.com/kindgen/kindgen/internal/jobs"
	"github.com/kindgen/kindgen/internal/model"
	"github.com/kindgen/kindgen/internal/ondisk"
	"github.com/kindgen/kindgen/internal/settings"
)

// API is what the generators run on.
type API struct {
	Packages []*model.Package
	Describe func(*model.Package) *gotypes.Package
	Module   settings.Module
	Output   settings.Output
	Header   string
}

// Renderer holds what can be worked out once for all the groups of an API. Several goroutines may use it.
type Renderer struct {
	deepCopy, apply stamp
	meta            metaMethods
	// heads holds the formatted tops of files, by their source.
	heads sync.Map
}

// NewRenderer returns one for a run.
func NewRenderer() *Renderer { return &Renderer{deepCopy: deepCopyStamp(), apply: applyStamp()} }

// plan is a job for each file that is wanted, and the part that it belongs to.
type plan struct {
	*Renderer
	API
	wanted func(Part) bool
	jobs   []jobs.Job
	parts  []Part
}

func (p *plan) want(part Part, work ...jobs.Job) {
	if p.wanted(part) {
		p.jobs, p.parts = append(p.jobs, work...), append(p.parts, slices.Repeat([]Part{part}, len(work))...)
	}
}

// run is some generators at work on some of the packages.
type run struct {
	*plan
	*universe
	packages []*gotypes.Package
	clients  bool
}

// generators guards what the generators share in a process: klog.OsExit, which is replaced while there are users, and whatever their
// GetTargets touch.
var generators struct {
	sync.Mutex
	users int
	exit  func(int)
}

// catchFatal keeps klog.Fatal, with which the generators report a fault, from ending the process, until done is called.
func catchFatal() (done func()) {
	generators.Lock()
	defer generators.Unlock()
	if generators.users++; generators.users == 1 {
		generators.exit, klog.OsExit = klog.OsExit, func(int) { panic("code-generator gave up, for the reason logged above") }
	}
	return func() {
		generators.Lock()
		defer generators.Unlock()
		if generators.users--; generators.users == 0 {
			klog.OsExit = generators.exit
		}
	}
}

func (p *plan) fill() error {
	generators.Lock()
	defer generators.Unlock()
	return errors.Join(p.planTypes(), p.planClients())
}

// Render makes the wanted parts, with the generators that the output asks for.
func (r *Renderer) Render(ctx context.Context, api API, wanted func(Part) bool) (map[Part][]model.File, error) {
	defer catchFatal()()
	p := &plan{Renderer: r, API: api, wanted: wanted}
	if err := p.fill(); err != nil {
		return nil, err
	}
	files, err := jobs.Run(ctx, p.jobs)
	made := map[Part][]model.File{}
	for i, f := range files {
		made[p.parts[i]] = append(made[p.parts[i]], f)
	}
	return made, err
}

// needed returns the packages that the wanted parts of one sort are made from. Those about the whole API need all.
func (p *plan) needed(clients, whole bool) []*model.Package {
	return slices.DeleteFunc(slices.Clone(p.Packages), func(pkg *model.Package) bool {
		return !p.wanted(Part{Folder: pkg.Folder, Clients: clients}) && (!whole || !p.wanted(Part{Clients: clients}))
	})
}

func (p *plan) newRun(packages []*model.Package, describe func(*model.Package) *gotypes.Package, forApply bool) *run {
	r := &run{plan: p}
	for _, pkg := range packages {
		r.packages = append(r.packages, describe(pkg))
	}
	r.universe = newUniverse(r.packages, forApply)
	return r
}

func (p *plan) describeOutline(outline *model.Package) *gotypes.Package {
	return gotypes.Describe(outline, p.Output.APIs, p.Module.Import(p.Output.APIs))
}

// planTypes plans deepcopy first, because its files take the longest.
func (p *plan) planTypes() error {
	if packages := p.needed(false, false); p.Output.Has(settings.DeepCopy) && len(packages) > 0 {
		r := p.newRun(packages, p.Describe, false)
		r.add(settings.DeepCopy, deepcopygen.NameSystems, p.deepCopy, deepcopygen.GetTargets(r.context(), &deepcopyargs.Args{OutputFile: "zz_generated.deepcopy.go"}))
	}
	if packages := p.needed(false, true); p.Output.Has(settings.ApplyConfiguration) && len(packages) > 0 {
		return p.planApplyConfigurations(packages)
	}
	return nil
}

func (p *plan) planClients() error {
	packages := p.needed(true, true)
	if len(packages) == 0 || !p.Output.Has(settings.Clientset) && !p.Output.Has(settings.Listers) {
		return nil
	}
	r := p.newRun(Outlines(packages), p.describeOutline, false)
	r.clients = true
	if r.Output.Has(settings.Clientset) {
		r.planClientset()
	}
	if r.Output.Has(settings.Listers) {
		// lister-gen fails on a link in a loop, without saying which.
		tree := ondisk.NewTree(r.Module.Dir)
		for _, pkg := range r.packages {
			if _, err := tree.Resolve(path.Join(r.Output.Client, "listers", pkg.Dir())); err != nil {
				return err
			}
		}
		args := &listerargs.Args{OutputDir: r.dir("listers"), OutputPkg: r.pkg("listers")}
		r.add(settings.Listers, func() namer.NameSystems { return listergen.NameSystems(nil) }, nil, listergen.GetTargets(r.context(), args))
	}
	if r.Output.Has(settings.Informers) {
		args := &informerargs.Args{
			OutputDir: r.dir("informers"), OutputPkg: r.pkg("informers"),
			VersionedClientSetPackage: r.pkg("clientset/versioned"), ListersPackage: r.pkg("listers"),
		}
		r.add(settings.Informers, func() namer.NameSystems { return informergen.NameSystems(nil) }, nil, informergen.GetTargets(r.context(), args))
	}
	return nil
}

// dir returns where a folder of the client is on disk. The generators look there for hand-written expansions.
func (r *run) dir(name string) string { return r.Module.Abs(path.Join(r.Output.Client, name)) }

func (r *run) pkg(name string) string { return r.Module.Import(path.Join(r.Output.Client, name)) }

func (r *run) context() *generator.Context {
	c := &generator.Context{Universe: r.Universe}
	for _, p := range r.packages {
		c.Inputs = append(c.Inputs, p.ImportPath)
	}
	return c
}

func (r *run) planClientset() {
	args := clientargs.New()
	args.ClientsetName, args.OutputDir, args.OutputPkg = "versioned", r.dir("clientset"), r.pkg("clientset")
	if r.Output.Has(settings.ApplyConfiguration) {
		args.ApplyConfigurationPackage = r.pkg("applyconfiguration")
	}
	for _, p := range r.packages {
		if n := len(args.Groups); n == 0 || args.Groups[n-1].PackageName != p.Folder {
			args.Groups = append(args.Groups, clienttypes.GroupVersions{PackageName: p.Folder, Group: clienttypes.Group(p.Group)})
		}
		group := &args.Groups[len(args.Groups)-1]
		group.Versions = append(group.Versions, clienttypes.PackageVersion{Version: clienttypes.Version(p.Name), Package: p.ImportPath})
	}
	r.add(settings.Clientset, func() namer.NameSystems { return clientgen.NameSystems(nil) }, nil, clientgen.GetTargets(r.context(), args))
	r.planPlurals()
}

func (p *plan) planApplyConfigurations(packages []*model.Package) error {
	merging, describe := definitions(packages, p.Module.Import(p.Output.APIs)), p.Describe
	if len(p.needed(false, false)) == 0 {
		packages, describe = IndexOf(packages).stubs(), p.describeOutline
	}
	r := p.newRun(packages, describe, true)
	targets, err := r.applyTargets(merging)
	if err != nil {
		return fmt.Errorf("apply configurations need a temporary file (TMPDIR says where): %w", err)
	}
	r.add(settings.ApplyConfiguration, applygen.NameSystems, p.apply, targets)
	for _, pkg := range r.packages {
		p.want(Part{Folder: pkg.Folder}, pkg.OpenJobs(path.Join(p.Output.Client, "applyconfiguration", pkg.Dir()), applygen.ApplyConfigurationTypeSuffix, p.Header)...)
	}
	return nil
}

// applyTargets returns the targets of applyconfiguration-gen. It takes OpenAPI only as a file, and has read it when
// GetTargets returns.
func (r *run) applyTargets(definitions map[string]*definition) ([]generator.Target, error) {
	defer interrupt.Hold()()
	file, err := os.CreateTemp("", "kindgen-openapi-*.json")
	if err != nil {
		return nil, err
	}
	defer func() { _ = os.Remove(file.Name()) }()
	if err := writeOpenAPI(file, definitions); err != nil {
		return nil, err
	}
	args := applyargs.New()
	maps.Copy(args.ExternalApplyConfigurations, r.builders)
	args.OutputDir, args.OutputPkg, args.OpenAPISchemaFilePath = r.dir("applyconfiguration"), r.pkg("applyconfiguration"), file.Name()
	return applygen.GetTargets(r.context(), args), nil
}
