package provider

import (
	"context"
	"errors"
	"maps"
	"reflect"
	"strings"

	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/kindgen/kindgen/internal/runtime/provider/internal/plan"
	"github.com/kindgen/kindgen/internal/runtime/provider/internal/plugin"
)

// settings is the body of a provider block.
type settings struct {
	values map[string]any
	// typed has those of the values that come from spec.settings, and secrets what Secrets gave to those.
	typed   map[string]any
	secrets secretTexts
	// isolated says that the plugin gets none of this process's variables.
	isolated bool
}

// hidden returns the texts in the settings that no error may show. The schema may be nil.
func (s settings) hidden(schema *plan.Field) secretTexts {
	texts := append(secretTexts{}, s.secrets...)
	// What stands in spec.settings itself can be seen there anyway.
	others := maps.Clone(s.values)
	maps.DeleteFunc(others, func(name string, value any) bool { return reflect.DeepEqual(value, s.typed[name]) })
	texts.addSettings(schema, "", others)
	return texts
}

// acquire returns a process that has the settings. Its errors show no secret.
func (s *source) acquire(ctx context.Context, user string, given settings, apart bool) (*plugin.Lease, error) {
	lease, err := s.Acquire(ctx, plugin.Request{User: user, Settings: given.values, Isolated: given.isolated, Apart: apart})
	if err != nil {
		err = locate(err, s.Settings(), func(steps []string) string { return "the setting " + strings.Join(steps, ".") })
		return nil, given.hidden(s.Settings()).redact(err)
	}
	return lease, nil
}

var errConfigsOff = errors.New("this provider runs with --namespaced-configs=off, so only a ClusterProviderConfig can be used")

// readSettings returns what a config gives to the plugin of a source.
func (r *reading) readSettings(ctx context.Context, s *server, config providerConfig, to *source) (all settings, err error) {
	if config.key.Namespace != "" && s.namespacedConfigs == configsOff {
		return all, errConfigsOff
	}
	all.isolated = config.key.Namespace != "" && s.namespacedConfigs == configsIsolated
	get := func(namespace, name string) (map[string][]byte, error) {
		secret, err := r.secret(ctx, dependency{key: client.ObjectKey{Namespace: namespace, Name: name}})
		for _, content := range secret.Data {
			all.secrets.add(string(content))
		}
		return secret.Data, err
	}
	given, err := r.readCredentials(ctx, config)
	if err != nil {
		return all, err
	} else if config.key.kinds.published {
		all.values, err = s.options.settingsOf(ctx, given, get)
		return all, err
	}
	if all.values, err = given.parseCredentials(); err != nil || s.settingsFor[config.key.kinds.group] != to {
		return all, err
	}
	all.typed, err = config.configObject.(interface {
		ToTerraform(get secretGetter) (map[string]any, error)
	}).ToTerraform(get)
	if err != nil {
		return all, err
	}
	// A hook may change the values, at any depth.
	var copied map[string]any
	err = errors.Join(plan.Recode(all.typed, &copied), plan.Recode(copied, &all.typed))
	maps.Copy(all.values, copied)
	return all, err
}
