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
	"slices"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/kindgen/kindgen/internal/runtime/provider/internal/plan"
)

// Config is a provider config whose CRD is that of a provider which ran on upjet.
type Config struct {
	// Object is the config, in its generated type.
	Object client.Object
	// Credentials is the text that spec.credentials leads to. It is nil unless the source is Secret, Environment or Filesystem.
	Credentials []byte
	// Secret returns the data of a Secret, and has the config read again when that changes. A config in a namespace gets the
	// Secret from there, whichever it asks for.
	Secret func(namespace, name string) (map[string][]byte, error)

	// source is spec.credentials.source, and place says where Credentials is from.
	source, place string
}

// Settings returns the credentials, which must be one JSON object with Terraform's names. It refuses a config that says more
// than where they are, since the provider might otherwise act on another account than the one meant.
func (c Config) Settings() (map[string]any, error) {
	const advice = "and this provider has no Go code that turns it into settings. Its Customize must set ConfigSettings"
	var spec map[string]json.RawMessage
	if err := member(providerConfig{configObject: c.Object}, "Spec", &spec); err != nil {
		return nil, err
	}
	if delete(spec, "credentials"); len(spec) > 0 {
		return nil, fmt.Errorf("it has spec.%s, %s", strings.Join(slices.Sorted(maps.Keys(spec)), ", spec."), advice)
	} else if c.place == "" && !slices.Contains([]string{"", "None", "InjectedIdentity"}, c.source) {
		return nil, fmt.Errorf("it has the source %s, %s", c.source, advice)
	}
	return c.parseCredentials()
}

func (c Config) parseCredentials() (map[string]any, error) {
	if c.place == "" {
		return map[string]any{}, nil
	}
	values, ok := parseSettings(c.Credentials)
	if !ok {
		return nil, fmt.Errorf("%s does not hold a JSON object", c.place)
	}
	return values, nil
}

// settingsOf calls ConfigSettings, and returns its result as plain JSON.
func (o *Options) settingsOf(ctx context.Context, config Config, get secretGetter) (settings map[string]any, err error) {
	defer catch(&err)
	own := config.Object.GetNamespace()
	config.Object = config.Object.DeepCopyObject().(client.Object)
	config.Secret = func(namespace, name string) (map[string][]byte, error) { return get(cmp.Or(own, namespace), name) }
	made, err := o.ConfigSettings(ctx, config)
	if settings = map[string]any{}; err != nil || len(made) == 0 {
		return settings, err
	}
	return settings, plan.Recode(made, &settings)
}

// maxCredentials is as much as a Secret can hold.
const maxCredentials = 1 << 20

func (r *reading) readCredentials(ctx context.Context, config providerConfig) (c Config, err error) {
	from, err := config.credentials()
	if err != nil {
		return c, err
	}
	c = Config{Object: config.configObject, source: from.Source}
	switch own := config.key.Namespace; {
	case from.Source == "Secret":
		// upjet's CRD requires a namespace here, and its provider then ignores it.
		if own != "" && cmp.Or(from.SecretRef.Namespace, own) != own && !config.key.kinds.published {
			return c, errors.New("its Secret must be in its own namespace")
		} else if from.SecretRef.Name == "" {
			return c, errors.New("spec.credentials.secretRef is not set")
		}
		key := client.ObjectKey{Namespace: cmp.Or(own, from.SecretRef.Namespace), Name: from.SecretRef.Name}
		secret, err := r.secret(ctx, dependency{key: key})
		if err != nil {
			return c, fmt.Errorf("reading the Secret %s: %w", key, err)
		}
		content, ok := secret.Data[from.SecretRef.Key]
		if !ok {
			return c, fmt.Errorf("the Secret %s has no key %q", key, from.SecretRef.Key)
		}
		c.Credentials, c.place = content, fmt.Sprintf("key %q of the Secret %s", from.SecretRef.Key, key)
	case own != "" && (from.Source == "Environment" || from.Source == "Filesystem"):
		return c, fmt.Errorf("it cannot have the source %s, since it is in a namespace", from.Source)
	case from.Source == "Environment":
		value, ok := os.LookupEnv(from.Env.Name)
		if c.Credentials, c.place = []byte(value), "the variable "+from.Env.Name; !ok {
			return c, fmt.Errorf("%s is not set in the provider's pod", c.place)
		}
	case from.Source == "Filesystem":
		c.Credentials, err = readAtMost(from.Fs.Path, maxCredentials)
		c.place = "the file " + from.Fs.Path
	}
	return c, err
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
