package provider

import (
	"crypto/sha256"
	"errors"
	"flag"
	"fmt"
	"os"
	"slices"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
)

// The values of --namespaced-configs.
const configsOn, configsIsolated, configsOff = "on", "isolated", "off"

// flags holds the command line.
type flags struct {
	debug, leaderElection, policies    bool
	sync, poll, timeout, drainTimeout  time.Duration
	maxRate, maxOperations             int
	metricsAddress, healthAddress      string
	webhookAddress, certsDir           string
	program, otherSource, otherVersion string
	stateNamespace, namespacedConfigs  string
	// selector is nil if the flag is not given.
	selector labels.Selector
	plugins  []string
}

func (f *flags) define(set *flag.FlagSet) {
	set.BoolVar(&f.debug, "debug", false, "log each step of each reconcile")
	set.DurationVar(&f.sync, "sync", time.Hour, "how often every object is reconciled")
	set.DurationVar(&f.poll, "poll", 10*time.Minute, "how often a resource is checked for drift")
	set.DurationVar(&f.timeout, "timeout", time.Hour, "how long one observation, create, update or delete may take")
	set.DurationVar(&f.drainTimeout, "drain-timeout", 25*time.Second, "how long creates, updates and deletes may go on after SIGTERM")
	set.BoolVar(&f.leaderElection, "leader-election", os.Getenv("LEADER_ELECTION") == "true", "run only as the leader among replicas")
	set.IntVar(&f.maxRate, "max-reconcile-rate", 10, "the most reconciles a second, and the most observations at once")
	set.IntVar(&f.maxOperations, "max-operations", 100, "the most creates, updates and deletes at once")
	set.BoolVar(&f.policies, "enable-management-policies", true, "honour spec.managementPolicies")
	set.StringVar(&f.metricsAddress, "metrics-bind-address", "0", "where metrics are served, such as :8080; 0 is nowhere")
	set.StringVar(&f.healthAddress, "health-probe-bind-address", "0", "where /healthz and /readyz are served; 0 is nowhere")
	set.StringVar(&f.webhookAddress, "webhook-bind-address", ":9443", "where the conversion webhook is served, if a kind has several versions")
	set.StringVar(&f.certsDir, "certs-dir", os.Getenv("TLS_SERVER_CERTS_DIR"), "the folder with the webhook's tls.crt and tls.key; without it, the webhook is not served")
	set.StringVar(&f.stateNamespace, "state-namespace", "", "where the state Secrets of cluster-scoped objects go (default the pod's namespace, or that of the kubeconfig)")
	set.StringVar(&f.namespacedConfigs, "namespaced-configs", configsOn,
		"what a namespaced ProviderConfig may do: on, isolated to start its plugin with an empty environment, or off to refuse it")
	set.Func("selector", "reconcile only the objects with these `LABELS`, such as shard=a", func(value string) (err error) {
		if f.selector, err = labels.Parse(value); err != nil || f.selector.Empty() {
			f.selector = nil
		}
		return err
	})
	set.Func("plugin", "the Terraform plugin's `FILE`, so that none is installed; with several providers, NAME=FILE for each", func(value string) error {
		f.plugins = append(f.plugins, value)
		return nil
	})
	set.StringVar(&f.program, "terraform", "", "the tofu or terraform that installs the plugin (default the first of those on the PATH)")
	set.StringVar(&f.otherSource, "terraform-provider-source", os.Getenv("TERRAFORM_PROVIDER_SOURCE"), "the Terraform provider's source, in place of the generated one")
	set.StringVar(&f.otherVersion, "terraform-provider-version", os.Getenv("TERRAFORM_PROVIDER_VERSION"), "the Terraform provider's version, in place of the pinned one")
}

func (f *flags) check() error {
	if f.maxOperations < 1 || f.maxRate < 1 {
		return errors.New("--max-operations and --max-reconcile-rate must be at least 1")
	}
	if !slices.Contains([]string{configsOn, configsIsolated, configsOff}, f.namespacedConfigs) {
		return errors.New("--namespaced-configs must be on, isolated or off")
	}
	return nil
}

// leaseName returns the name of the leader's lease. Deployments with different selectors each have a leader.
func (f *flags) leaseName(program string) string {
	name := "crossplane-leader-election-" + program
	if f.selector == nil {
		return name
	}
	sum := sha256.Sum256([]byte(f.selector.String()))
	return fmt.Sprintf("%s-%x", name, sum[:5])
}

// selects reports whether an object is this deployment's.
func (f *flags) selects(o metav1.Object) bool {
	return f.selector == nil || f.selector.Matches(labels.Set(o.GetLabels()))
}
