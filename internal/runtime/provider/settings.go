package provider

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"os"
	"reflect"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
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
	if all.values, err = r.readCredentials(ctx, config); err != nil || s.settingsFor[config.key.group] != to {
		return all, err
	}
	all.typed, err = config.ToTerraform(func(namespace, name string) (map[string][]byte, error) {
		secret, err := r.secret(ctx, dependency{key: client.ObjectKey{Namespace: namespace, Name: name}})
		for _, content := range secret.Data {
			all.secrets.add(string(content))
		}
		return secret.Data, err
	})
	if err != nil {
		return all, err
	}
	// A hook may change the values, at any depth.
	var copied map[string]any
	err = errors.Join(plan.Recode(all.typed, &copied), plan.Recode(copied, &all.typed))
	maps.Copy(all.values, copied)
	return all, err
}

// maxCredentials is as much as a Secret can hold.
const maxCredentials = 1 << 20

func (r *reading) readCredentials(ctx context.Context, config providerConfig) (map[string]any, error) {
	from, err := config.credentials()
	if err != nil {
		return nil, err
	}
	var content []byte
	var place string
	switch own := config.key.Namespace; {
	case from.Source == "" || from.Source == "None":
		return map[string]any{}, nil
	case from.Source == "Secret":
		if own != "" && cmp.Or(from.SecretRef.Namespace, own) != own {
			return nil, errors.New("its Secret must be in its own namespace")
		}
		key := client.ObjectKey{Namespace: cmp.Or(own, from.SecretRef.Namespace), Name: from.SecretRef.Name}
		secret, err := r.secret(ctx, dependency{key: key})
		if err != nil {
			return nil, fmt.Errorf("reading the Secret %s: %w", key, err)
		}
		var ok bool
		if content, ok = secret.Data[from.SecretRef.Key]; !ok {
			return nil, fmt.Errorf("the Secret %s has no key %q", key, from.SecretRef.Key)
		}
		place = fmt.Sprintf("key %q of the Secret %s", from.SecretRef.Key, key)
	case from.Source == "Environment" && own == "":
		value, ok := os.LookupEnv(from.Env.Name)
		if content, place = []byte(value), "the variable "+from.Env.Name; !ok {
			return nil, fmt.Errorf("%s is not set in the provider's pod", place)
		}
	case from.Source == "Filesystem" && own == "":
		if content, err = readAtMost(from.Fs.Path, maxCredentials); err != nil {
			return nil, err
		}
		place = "the file " + from.Fs.Path
	default:
		return nil, fmt.Errorf("it cannot have the source %s", from.Source)
	}
	values, ok := parseSettings(content)
	if !ok {
		return nil, fmt.Errorf("%s does not hold a JSON object", place)
	}
	return values, nil
}

func readAtMost(path string, limit int) ([]byte, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	content, err := io.ReadAll(io.LimitReader(file, int64(limit)+1))
	if len(content) > limit {
		return nil, fmt.Errorf("%s has more than %d MiB", path, limit>>20)
	}
	return content, err
}

// parseSettings returns no error, since the decoder's might quote the text.
func parseSettings(content []byte) (settings map[string]any, ok bool) {
	content, _, err := transform.Bytes(unicode.BOMOverride(transform.Nop), content)
	ok = err == nil && json.Valid(content) && plan.Unmarshal(content, &settings) == nil && settings != nil
	return settings, ok
}
