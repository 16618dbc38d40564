package provider

import (
	"fmt"
	"sync"

	"github.com/crossplane/crossplane-runtime/v2/pkg/logging"
	"github.com/crossplane/crossplane-runtime/v2/pkg/ratelimiter"
	"github.com/crossplane/crossplane-runtime/v2/pkg/resource"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/cache"
	"sigs.k8s.io/controller-runtime/pkg/client"
)

// server is what the controllers of all kinds share.
type server struct {
	*flags
	options *Options
	manager ctrl.Manager
	// kube reads from the cache of managed resources, and live from the API server.
	kube client.Client
	live client.Reader
	log  logging.Logger

	// previewing says that the command is plan, which changes nothing.
	previewing bool

	limiter ratelimiter.RateLimiter
	work    *work
	// observing has a token for each reconcile that is not yet a create, update or delete.
	observing chan struct{}
	// metrics is nil if they are not served.
	metrics    *metrics
	dependents *dependents

	sources sources
	// installed is closed once each source has its plugin.
	installed   chan struct{}
	controllers []*controller

	// configs has the controller of each group of provider configs, and settingsFor the source that their spec.settings is for.
	configs     map[string]*configController
	settingsFor map[string]*source
	// configCache holds the configs and their usages, and cachedConfigs the kinds of config that it has so far.
	configCache   cache.Cache
	cachedConfigs sync.Map
}

// newServer returns a server whose controllers are yet to be started.
func newServer(p Program, f *flags, log logging.Logger, kube client.Client, live client.Reader) (_ *server, err error) {
	if f.stateNamespace == "" {
		if f.stateNamespace, err = ownNamespace(); err != nil {
			return nil, fmt.Errorf("finding the default for --state-namespace: %w", err)
		}
	}
	s := &server{
		flags: f, options: newOptions(p), kube: kube, live: live, log: log,
		limiter: ratelimiter.NewGlobal(f.maxRate), work: newWork(f.maxOperations), observing: make(chan struct{}, f.maxRate), dependents: newDependents(),
		sources: sources{}, installed: make(chan struct{}), configs: map[string]*configController{}, settingsFor: map[string]*source{},
	}
	for _, k := range p.Kinds {
		options := s.options.Resources[k.Resource]
		if options == nil {
			continue
		}
		if options.ExternalName.FromState == nil && k.NameInGo {
			log.Info("This kind is not reconciled, since gen.hcl leaves its external name to Go code, and no hook sets one", "kind", k.Name+"."+k.Group, "resource", k.Resource)
			continue
		} else if options.ExternalName.FromState == nil && !k.isData() {
			return nil, fmt.Errorf("the ExternalName of %s has no FromState", k.Resource)
		}
		example := resource.MustCreateObject(k.gvk(), kube.Scheme()).(object)
		s.controllers = append(s.controllers, &controller{server: s, Kind: k, Resource: options, example: example, source: s.sources.add(k, converterOf(example), f)})
	}
	for _, group := range p.ConfigGroups {
		s.settingsFor[group.Name] = s.sources[group.Provider]
		s.configs[group.Name] = &configController{server: s, kinds: group.kinds(), verdicts: map[client.ObjectKey]verdict{}}
	}
	return s, nil
}
