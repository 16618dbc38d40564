package provider

import (
	"cmp"
	"context"
	"errors"
	"flag"
	"fmt"
	"os"
	"time"

	"github.com/crossplane/crossplane-runtime/v2/pkg/logging"
	"github.com/crossplane/crossplane-runtime/v2/pkg/ratelimiter"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/util/wait"
	"k8s.io/client-go/rest"
	"k8s.io/client-go/tools/clientcmd"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/cache"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/healthz"
	ctrllog "sigs.k8s.io/controller-runtime/pkg/log"
	"sigs.k8s.io/controller-runtime/pkg/log/zap"
	ctrlmanager "sigs.k8s.io/controller-runtime/pkg/manager"
	metricsserver "sigs.k8s.io/controller-runtime/pkg/metrics/server"
)

// Main runs a provider until it gets SIGTERM or an interrupt, or carries out the command plan.
func Main(p Program) {
	var f flags
	f.define(flag.CommandLine)
	flag.Usage = func() {
		fmt.Fprintf(flag.CommandLine.Output(), "Usage:\n  %s [flags]                runs the controllers\n  %[1]s plan [flags] FILE...   prints what applying the manifests would change\n\nFlags:\n", os.Args[0])
		flag.PrintDefaults()
	}
	if flag.Parse(); flag.Arg(0) == "plan" {
		os.Exit(planCommand(ctrl.SetupSignalHandler(), p, &f))
	}
	if err := serve(ctrl.SetupSignalHandler(), p, &f); err != nil {
		fmt.Fprintln(os.Stderr, p.Name+":", err)
		os.Exit(1)
	}
}

func serve(ctx context.Context, p Program, f *flags) error {
	if err := f.check(); err != nil {
		return err
	}
	log := zap.New(zap.UseDevMode(f.debug))
	ctrl.SetLogger(log)
	manager, err := newManager(p, f)
	if err != nil {
		return err
	}
	if err := serveConversion(manager, p, f); err != nil {
		return err
	}
	kube := manager.GetClient()
	if f.selector != nil {
		kube = beyondSelector{kube, manager.GetAPIReader()}
	}
	s, err := newServer(p, f, logging.NewLogrLogger(log), kube, manager.GetAPIReader())
	if err != nil {
		return err
	}
	if s.manager = manager; f.metricsAddress != "0" {
		s.metrics = newMetrics(s.sources)
	}
	if s.configCache, err = cache.New(manager.GetConfig(), cache.Options{
		Scheme: manager.GetScheme(), Mapper: manager.GetRESTMapper(), HTTPClient: manager.GetHTTPClient(), DefaultTransform: cache.TransformStripManagedFields(),
	}); err != nil {
		return err
	}

	defer s.sources.removeDownloads()
	// The manager answers probes during a download.
	install := onEveryReplica(func(ctx context.Context) error {
		err := s.sources.find(ctx, f)
		if err == nil {
			close(s.installed)
		}
		return cmp.Or(ctx.Err(), err)
	})
	start := ctrlmanager.RunnableFunc(func(ctx context.Context) error { return s.startWhenServed(ctx, s.gated()) })
	if err := errors.Join(manager.Add(install), manager.Add(s.configCache), manager.Add(ctrlmanager.RunnableFunc(s.watchSecrets)), manager.Add(start)); err != nil {
		return err
	}
	return s.runUntil(ctx)
}

// gated returns all that needs a CRD to start.
func (s *server) gated() (all []gated) {
	for _, c := range s.controllers {
		all = append(all, gated{[]schema.GroupVersionKind{c.gvk()}, func(context.Context) error { return c.register() }})
	}
	for _, c := range s.configs {
		for _, kind := range c.kinds.configs() {
			all = append(all, gated{[]schema.GroupVersionKind{kind}, func(context.Context) error {
				// It waits for the cache, which must hold up no controller.
				return s.manager.Add(ctrlmanager.RunnableFunc(func(ctx context.Context) error {
					return wait.PollUntilContextCancel(ctx, time.Second, true, func(ctx context.Context) (bool, error) { return s.watchConfigs(ctx, kind) == nil, nil })
				}))
			}})
		}
		all = append(all, c.gated())
	}
	return all
}

// onEveryReplica is work that does not wait to be the leader.
type onEveryReplica func(context.Context) error

func (do onEveryReplica) Start(ctx context.Context) error { return do(ctx) }

func (onEveryReplica) NeedLeaderElection() bool { return false }

func newManager(p Program, f *flags) (ctrl.Manager, error) {
	config, err := ctrl.GetConfig()
	if err != nil {
		return nil, err
	}
	// Each new object draws the same warning, about the name of Crossplane's finalizer.
	config.WarningHandlerWithContext = ctrllog.NewKubeAPIWarningLogger(ctrllog.KubeAPIWarningLoggerOptions{Deduplicate: true})
	var leaseNamespace string
	if _, err := rest.InClusterConfig(); err != nil && f.leaderElection {
		// In a pod it is the pod's.
		if leaseNamespace, err = ownNamespace(); err != nil {
			return nil, err
		}
	}
	manager, err := ctrl.NewManager(ratelimiter.LimitRESTConfig(config, f.maxRate), ctrl.Options{
		LeaderElection: f.leaderElection, LeaderElectionID: f.leaseName(p.Name), LeaderElectionNamespace: leaseNamespace, LeaderElectionReleaseOnCancel: true,
		Metrics: metricsserver.Options{BindAddress: f.metricsAddress}, HealthProbeBindAddress: f.healthAddress,
		// An update that has no managed fields leaves those on the server as they are.
		Cache: cache.Options{SyncPeriod: &f.sync, DefaultLabelSelector: f.selector, DefaultTransform: cache.TransformStripManagedFields()},
		// A cache would hold every Secret of the cluster.
		Client: client.Options{Cache: &client.CacheOptions{DisableFor: []client.Object{&corev1.Secret{}}}},
	})
	if err != nil {
		return nil, err
	}
	return manager, errors.Join(p.AddToScheme(manager.GetScheme()), manager.AddHealthzCheck("ping", healthz.Ping), manager.AddReadyzCheck("ping", healthz.Ping))
}

// ownNamespace returns the namespace of the kubeconfig's context or, with no kubeconfig, that of the pod.
func ownNamespace() (string, error) {
	rules := clientcmd.NewDefaultClientConfigLoadingRules()
	rules.ExplicitPath = flag.Lookup("kubeconfig").Value.String()
	namespace, _, err := clientcmd.NewNonInteractiveDeferredLoadingClientConfig(rules, &clientcmd.ConfigOverrides{}).Namespace()
	return namespace, err
}

// runUntil runs the controllers until ctx ends, and then drains them. The manager outlives the drain, so that the lease
// is held until every answer has been recorded.
func (s *server) runUntil(ctx context.Context) (err error) {
	managing, stopManager := context.WithCancel(context.WithoutCancel(ctx))
	defer stopManager()
	ended := make(chan struct{})
	go func() {
		defer close(ended)
		err = s.manager.Start(managing)
	}()
	tick := time.NewTicker(5 * time.Second)
	defer tick.Stop()
	for {
		select {
		case <-tick.C:
			for _, source := range s.sources {
				source.Tidy()
			}
			continue
		case <-ctx.Done():
			s.drain(s.drainTimeout)
		case <-ended:
			// The lease may be another's by now.
			s.drain(0)
		}
		stopManager()
		<-ended
		return err
	}
}

// drain starts no more work, and gives what is under way some time. After that it tells the plugins to stop, and waits
// for what they answer to be recorded.
func (s *server) drain(patience time.Duration) {
	const recording = 10 * time.Second
	s.log.Info("Draining", "timeout", patience.String())
	idle := s.work.close()
	wait := func(most time.Duration) {
		select {
		case <-idle:
		case <-time.After(most):
		}
	}
	wait(patience)
	for _, source := range s.sources {
		source.Stop()
	}
	wait(recording)
	for _, source := range s.sources {
		source.Close()
	}
}
