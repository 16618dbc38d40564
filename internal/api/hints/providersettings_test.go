package hints

import (
	"strings"
	"testing"

	"github.com/kindgen/kindgen/internal/model"
	"github.com/kindgen/kindgen/internal/testkit/fixture"
)

func TestWhichSettingsLookSecret(t *testing.T) {
	t.Parallel()
	for want, names := range map[bool]string{
		true: `secret_key access_key token web_identity_token client_secret client_certificate_password api_key apiKey apikey client_key key key_data private_key_pem
			credentials passphrase secret_id password_wo connection_string personal_access_token`,
		false: `region web_identity_token_file shared_credentials_files client_secret_file_path token_url public_key ssh_public_key key_file key_id keys
			client_id username keyspace bypass token_type secret_name tokenizer password_file`,
	} {
		for name := range strings.FieldsSeq(names) {
			fixture.Equal(t, name, looksLikeSecretSetting(&model.Field{Name: name, Type: &model.Type{Form: model.String}}), want)
		}
	}
	fixture.Equal(t, "a flag", looksLikeSecretSetting(&model.Field{Name: "use_token", Type: &model.Type{Form: model.Bool}}), false)
}
