// Command provider runs upjet's controllers, which run the program terraform.
package main

import (
	"errors"
	"log"
	"time"

	xpcontroller "github.com/crossplane/crossplane-runtime/v2/pkg/controller"
	"github.com/crossplane/crossplane-runtime/v2/pkg/feature"
	"github.com/crossplane/crossplane-runtime/v2/pkg/logging"
	"github.com/crossplane/crossplane-runtime/v2/pkg/ratelimiter"
	"github.com/crossplane/upjet/v2/pkg/controller"
	"github.com/crossplane/upjet/v2/pkg/terraform"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/log/zap"
	metrics "sigs.k8s.io/controller-runtime/pkg/metrics/server"

	clusterapis "example.com/demo/apis/cluster"
	namespacedapis "example.com/demo/apis/namespaced"
	"example.com/demo/config"
	"example.com/demo/internal/clients"
	cluster "example.com/demo/internal/controller/cluster"
	namespaced "example.com/demo/internal/controller/namespaced"
	"example.com/demo/internal/features"
)

func main() {
	ctrl.SetLogger(zap.New())
	manager, err := ctrl.NewManager(ctrl.GetConfigOrDie(), ctrl.Options{Metrics: metrics.Options{BindAddress: "0"}})
	if err != nil {
		log.Fatal(err)
	}
	quiet, flags := logging.NewNopLogger(), &feature.Flags{}
	flags.Enable(features.EnableBetaManagementPolicies)
	options := func(inNamespaces bool) controller.Options {
		return controller.Options{
			Options:  xpcontroller.Options{Logger: quiet, Features: flags, PollInterval: time.Hour, GlobalRateLimiter: ratelimiter.NewGlobal(50), MaxConcurrentReconciles: 1},
			Provider: config.Provider(inNamespaces), SetupFn: clients.Setup(), WorkspaceStore: terraform.NewWorkspaceStore(quiet, terraform.WithFeatures(flags)),
		}
	}
	if err := errors.Join(clusterapis.AddToScheme(manager.GetScheme()), namespacedapis.AddToScheme(manager.GetScheme()),
		cluster.Setup(manager, options(false)), namespaced.Setup(manager, options(true))); err != nil {
		log.Fatal(err)
	}
	log.Fatal(manager.Start(ctrl.SetupSignalHandler()))
}
