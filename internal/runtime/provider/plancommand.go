package provider

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"io"
	"os"
	"slices"

	"github.com/crossplane/crossplane-runtime/v2/pkg/logging"
	"github.com/crossplane/crossplane-runtime/v2/pkg/meta"
	"github.com/crossplane/crossplane-runtime/v2/pkg/resource"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	toolscache "k8s.io/client-go/tools/cache"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/log/zap"
)

// The exit codes of plan.
const exitSame, exitFailed, exitUsage, exitChanges = 0, 1, 2, 3

// planCommand carries out plan, whose flags may stand between its files, and returns the exit code.
func planCommand(ctx context.Context, p Program, f *flags) int {
	var paths []string
	for flag.NArg() > 0 {
		// It exits if a flag is wrong.
		if _ = flag.CommandLine.Parse(flag.Args()[1:]); flag.NArg() > 0 {
			paths = append(paths, flag.Arg(0))
		}
	}
	if paths == nil {
		fmt.Fprintln(os.Stderr, p.Name+": plan needs files or folders of manifests, or - for the standard input")
		return exitUsage
	}
	outcomes, err := previewAll(ctx, p, f, paths)
	if err != nil {
		fmt.Fprintln(os.Stderr, p.Name+":", err)
		return exitFailed
	}
	return report(os.Stdout, outcomes)
}

func previewAll(ctx context.Context, p Program, f *flags, paths []string) ([]outcome, error) {
	var manifests []*unstructured.Unstructured
	for _, path := range paths {
		more, err := readManifests(path)
		if manifests = append(manifests, more...); err != nil {
			return nil, err
		}
	}
	s, cluster, err := newPreviewer(p, f)
	if err != nil {
		return nil, err
	}
	outcomes, err := s.applyAll(ctx, cluster, manifests)
	if err != nil {
		return nil, err
	}

	defer s.sources.removeDownloads()
	if err := s.sources.find(ctx, f); err != nil {
		return nil, err
	}
	defer s.sources.close()
	// An object may refer to one that comes after it, so those that are to be made are marked first.
	for _, o := range outcomes {
		if o.err == nil && o.isNew() {
			for _, applied := range cluster.applied {
				if applied.GetUID() == o.object.GetUID() {
					meta.SetExternalName(applied, notYetKnown)
				}
			}
		}
	}
	for i := range outcomes {
		if o := &outcomes[i]; o.err == nil {
			o.err = o.preview(ctx)
		}
	}
	return outcomes, ctx.Err()
}

// newPreviewer returns a server that writes nothing, and its view of the cluster.
func newPreviewer(p Program, f *flags) (*server, *overlay, error) {
	output := io.Discard
	if f.debug {
		output = os.Stderr
	}
	log := zap.New(zap.UseDevMode(true), zap.WriteTo(output))
	ctrl.SetLogger(log)
	scheme := runtime.NewScheme()
	config, err := ctrl.GetConfig()
	if err := errors.Join(err, f.check(), corev1.AddToScheme(scheme), p.AddToScheme(scheme)); err != nil {
		return nil, nil, err
	}
	kube, err := client.New(config, client.Options{Scheme: scheme})
	if err != nil {
		return nil, nil, err
	}
	// Whatever a hook writes past the overlay is a dry run.
	cluster := &overlay{Client: client.NewDryRunClient(kube)}
	s, err := newServer(p, f, logging.NewLogrLogger(log), cluster, cluster)
	if err == nil {
		s.previewing = true
	}
	return s, cluster, err
}

// applyAll lays the provider's objects, its configs and the Secrets among some manifests over the cluster. It returns an
// outcome for each of the objects, which is yet to be previewed, and for whatever the API server refused.
func (s *server) applyAll(ctx context.Context, cluster *overlay, manifests []*unstructured.Unstructured) (all []outcome, err error) {
	namespace, err := ownNamespace()
	if err != nil {
		return nil, err
	}
	seen := map[string]bool{}
	for _, manifest := range manifests {
		kind := manifest.GroupVersionKind()
		i := slices.IndexFunc(s.controllers, func(c *controller) bool {
			return c.gvk().GroupKind() == kind.GroupKind() && cluster.Scheme().Recognizes(kind)
		})
		if i < 0 && !s.isInput(kind) {
			if slices.ContainsFunc(s.options.program.Kinds, func(k Kind) bool { return k.Group == kind.Group }) {
				all = append(all, outcome{title: kind.Kind + " " + manifest.GetName(), err: fmt.Errorf("this provider has no controller for that kind in %s", kind.GroupVersion())})
			}
			continue
		}
		namespaced, err := cluster.IsObjectNamespaced(manifest)
		if !namespaced {
			manifest.SetNamespace("")
		} else if manifest.GetNamespace() == "" {
			manifest.SetNamespace(namespace)
		}
		o := outcome{title: kind.Kind + " " + toolscache.MetaObjectToName(manifest).String(), err: err}
		if key := kind.Group + " " + o.title; manifest.GetName() == "" {
			o.err = errors.New("metadata.name is missing, or is not a string; in YAML, a name such as n or 1 needs quotes")
		} else if seen[key] {
			o.err = errors.New("the manifests have it twice")
		} else {
			seen[key] = true
		}
		if i >= 0 {
			kind = s.controllers[i].gvk()
		}
		applied := resource.MustCreateObject(kind, cluster.Scheme()).(client.Object)
		if o.err == nil {
			o.err = cluster.apply(ctx, manifest, applied)
		}
		if o.err == nil && i >= 0 {
			o.controller, o.object = s.controllers[i], copyOf(applied.(object))
		}
		if o.err != nil || i >= 0 {
			all = append(all, o)
		}
	}
	if all == nil {
		return nil, errors.New("the manifests have no object of this provider's kinds")
	}
	return all, nil
}

// isInput reports whether objects of a kind are among what a reconcile reads.
func (s *server) isInput(kind schema.GroupVersionKind) bool {
	return kind == corev1.SchemeGroupVersion.WithKind("Secret") ||
		s.configs[kind.Group] != nil && slices.Contains(s.configs[kind.Group].kinds.configs(), kind)
}
