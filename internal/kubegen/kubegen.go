// Package kubegen runs k8s.io/code-generator in process, for deepcopy, clientset, listers, informers and apply
// configurations.
package kubegen

import (
	"context"
	"fmt"
	"os"
	"path"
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

	"github.com/kindgen/kindgen/internal/gotypes"
	"github.com/kindgen/kindgen/internal/jobs"
	"github.com/kindgen/kindgen/internal/model"
	"github.com/kindgen/kindgen/internal/settings"
)

// run is one run of the generators over an API.
type run struct {
	*universe
	packages []*gotypes.Package
	module   settings.Module
	out      settings.Output
	header   string
	jobs     []jobs.Job
}

// klogExit guards klog.OsExit, which is one variable for the whole process.
var klogExit sync.Mutex

// Render runs the generators that out asks for.
func Render(ctx context.Context, packages []*gotypes.Package, module settings.Module, out settings.Output, header string) ([]model.File, error) {
	// The generators report a fault with klog.Fatal, which prints it and then would end the process.
	klogExit.Lock()
	defer klogExit.Unlock()
	defer func(exit func(int)) { klog.OsExit = exit }(klog.OsExit)
	klog.OsExit = func(int) { panic("it gave up, for the reason logged above") }

	r := &run{universe: newUniverse(packages, false), packages: packages, module: module, out: out, header: header}
	if err := r.plan(); err != nil {
		return nil, err
	}
	return jobs.Run(ctx, r.jobs)
}

func recovered(err *error) {
	if r := recover(); r != nil {
		*err = fmt.Errorf("code-generator failed: %v", r)
	}
}

// plan gathers a job for each file. Deepcopy comes first, because its files take the longest.
func (r *run) plan() (err error) {
	defer recovered(&err)
	if r.out.Has(settings.DeepCopy) {
		r.add(settings.DeepCopy, deepcopygen.NameSystems, deepcopygen.GetTargets(r.context(), &deepcopyargs.Args{OutputFile: "zz_generated.deepcopy.go"}))
	}
	if r.out.Has(settings.ApplyConfiguration) {
		if err := r.planApplyConfigurations(); err != nil {
			return err
		}
	}
	if r.out.Has(settings.Clientset) {
		r.planClientset()
	}
	if r.out.Has(settings.Listers) {
		args := &listerargs.Args{OutputDir: r.dir("listers"), OutputPkg: r.pkg("listers")}
		r.add(settings.Listers, func() namer.NameSystems { return listergen.NameSystems(nil) }, listergen.GetTargets(r.context(), args))
	}
	if r.out.Has(settings.Informers) {
		args := &informerargs.Args{
			OutputDir: r.dir("informers"), OutputPkg: r.pkg("informers"),
			VersionedClientSetPackage: r.pkg("clientset/versioned"), ListersPackage: r.pkg("listers"),
		}
		r.add(settings.Informers, func() namer.NameSystems { return informergen.NameSystems(nil) }, informergen.GetTargets(r.context(), args))
	}
	return nil
}

// dir returns where a folder of the client is on disk. The generators look there for hand-written expansions.
func (r *run) dir(name string) string { return r.module.Abs(path.Join(r.out.Client, name)) }

func (r *run) pkg(name string) string { return r.module.Import(path.Join(r.out.Client, name)) }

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
	if r.out.Has(settings.ApplyConfiguration) {
		args.ApplyConfigurationPackage = r.pkg("applyconfiguration")
	}
	for _, p := range r.packages {
		if n := len(args.Groups); n == 0 || args.Groups[n-1].PackageName != p.Folder {
			args.Groups = append(args.Groups, clienttypes.GroupVersions{PackageName: p.Folder, Group: clienttypes.Group(p.Group)})
		}
		group := &args.Groups[len(args.Groups)-1]
		group.Versions = append(group.Versions, clienttypes.PackageVersion{Version: clienttypes.Version(p.Name), Package: p.ImportPath})
	}
	r.add(settings.Clientset, func() namer.NameSystems { return clientgen.NameSystems(nil) }, clientgen.GetTargets(r.context(), args))
	r.planPlurals()
}

func (r *run) planApplyConfigurations() error {
	// applyconfiguration-gen takes OpenAPI only as a file, and has read it when GetTargets returns.
	file, err := os.CreateTemp("", "kindgen-openapi-*.json")
	if err != nil {
		return fmt.Errorf("apply configurations need a temporary file (TMPDIR says where): %w", err)
	}
	defer func() { _ = os.Remove(file.Name()) }()
	if err := writeOpenAPI(file, r.packages); err != nil {
		return fmt.Errorf("apply configurations need a temporary file (TMPDIR says where): %w", err)
	}
	args := applyargs.New()
	args.OutputDir, args.OutputPkg, args.OpenAPISchemaFilePath = r.dir("applyconfiguration"), r.pkg("applyconfiguration"), file.Name()
	apply := *r
	apply.universe = newUniverse(r.packages, true)
	apply.add(settings.ApplyConfiguration, applygen.NameSystems, applygen.GetTargets(apply.context(), args))
	r.jobs = apply.jobs
	for _, p := range r.packages {
		r.jobs = append(r.jobs, p.OpenJobs(path.Join(r.out.Client, "applyconfiguration", p.Dir()), applygen.ApplyConfigurationTypeSuffix, r.header)...)
	}
	return nil
}
