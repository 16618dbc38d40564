package hints

import (
	"regexp"

	"github.com/kindgen/kindgen/internal/model"
	"github.com/kindgen/kindgen/internal/words"
)

var (
	// secretSetting matches more names than looksSecret does: a provider's block is mostly credentials, and schemas often
	// mark none of them.
	secretSetting = regexp.MustCompile(`(^|_)((pass(word|wd|phrase)|secret)(_\w+)?|` +
		`(pass|token|key|apikey|credentials?|jwt|pat|dsn|connection_string)(_(data|pem|base64|json|content|value))?)$`)
	// aboutSecret matches the names of settings that only say where a secret is, or which one.
	aboutSecret = regexp.MustCompile(`(^|_)public_key|_(path|file|dir|url|uri|endpoint|name|arn|type|method|version|namespace)s?$`)
)

// looksLikeSecretSetting reports whether a field of a provider's block is text whose name suggests a secret.
func looksLikeSecretSetting(f *model.Field) bool {
	name := words.Lower(f.Name, "_")
	return f.Type.Form == model.String && secretSetting.MatchString(name) && !aboutSecret.MatchString(name)
}

// refuseResourceHints turns down, for a provider's settings, the hints that need a resource behind the object.
func (w *walker) refuseResourceHints() {
	w.eachField(func(_ surroundings, c specField) {
		for _, block := range c.blocks {
			block.refuseEach(c.subject(), "it is a setting of the provider, and this hint is for the field of a resource. Remove this line.",
				block.Reference.At(), block.RefName.At(), block.SelectorName.At(), block.LateInit.At(), block.ConnectionDetail.At(), block.Immutable.At())
		}
	})
}
