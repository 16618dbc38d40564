//go:build unix

package e2e

import (
	"fmt"
	"net"
	"os"
	"strings"
	"syscall"
	"testing"

	. "github.com/kindgen/kindgen/internal/testkit"
	"github.com/kindgen/kindgen/internal/testkit/fixture"
)

// realPlugins has the version and the resources of each. tls, random, local and helm use the plugin framework, postgresql
// uses SDKv2, and kubernetes is muxed.
var realPlugins = []struct{ name, version, include string }{
	{"tls", "4.3.0", "tls_{private_key,self_signed_cert}"}, {"random", "3.9.0", "random_{password,integer}"}, {"local", "2.9.0", "local_sensitive_file"},
	{"kubernetes", "3.1.0", "kubernetes_{config_map_v1,secret_v1,manifest}"}, {"helm", "3.1.2", "helm_release"}, {"postgresql", "1.26.0", "postgresql_{role,database}"},
}

var realDataSources = map[string]string{"tls": `data_sources = ["tls_public_key"]`, "postgresql": `data_sources = ["postgresql_schemas"]`}

// startPostgreSQL returns the port of a server on loopback, whose user admin has a password.
func startPostgreSQL(t *testing.T, password string) int {
	need(t, "initdb", "postgres", "psql")
	dir, err := os.MkdirTemp("", "kindgen-postgresql-")
	Must(t, err)
	t.Cleanup(func() { Must(t, os.RemoveAll(dir)) })
	p, attributes := Project{T: t, Dir: dir}, syscall.SysProcAttr{}
	if p.Write("password", password); os.Geteuid() == 0 {
		// It refuses to run as root.
		const nobody = 65534
		attributes.Credential = &syscall.Credential{Uid: nobody, Gid: nobody}
		Must(t, os.Chown(dir, nobody, nobody))
	}
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	Must(t, err)
	port := listener.Addr().(*net.TCPAddr).Port
	initdb := command(p, "initdb", "--no-sync", "--username=admin", "--pwfile=password", "--auth=scram-sha-256", "data")
	server := command(p, "postgres", "-D", "data", "-F", "-h", "127.0.0.1", "-p", fmt.Sprint(port), "-k", "")
	initdb.SysProcAttr, server.SysProcAttr = new(attributes), new(attributes)
	succeed(t, initdb)
	Must(t, listener.Close())
	running := background(t, server, p.Path("log"))
	// Its children are in groups of their own, and this signal ends them too.
	t.Cleanup(func() { running.signal(syscall.SIGQUIT) })
	eventually(t, func() string { return lacking(p.Read("log"), "ready to accept connections") })
	return port
}

// convertedExamplesBecomeReady applies the examples from the pages in testdata/docs all at once, and deletes them again.
func convertedExamplesBecomeReady(c *cluster) {
	var files []string
	for _, name := range []string{"privatekeys.tls", "selfsignedcerts.tls", "integers.random", "secretv1s.kubernetes"} {
		files = append(files, "--filename=examples/"+name+".example.com.yaml")
	}
	for object := range strings.FieldsSeq(c.kubectl(append([]string{"create", "--output=name"}, files...)...)) {
		if !strings.HasPrefix(object, "secret/") {
			c.ready(object)
		}
	}
	Contains(c.T, c.get("selfsignedcert/example", ".status.atProvider.keyAlgorithm")+c.get("configmap/shop", ".data.limits")+c.secret("shop-login", "user"), `ED25519{"carts":3}clerk`)
	c.kubectl(append([]string{"delete", "--timeout=2m"}, files...)...)
}

func TestRealPlugins(t *testing.T) {
	t.Parallel()
	const adminPassword = "admin-password"
	setenv(t, "TF_CLI_CONFIG_FILE", installFrom(t, mirror(t)))
	port, c := startPostgreSQL(t, adminPassword), newCluster(t, newModule(t))
	config, pins := "crossplane {}\noutput {\ngenerators = [\"deepcopy\", \"crds\"]\nexamples = \"examples\"\n}\n", ""
	for _, p := range realPlugins {
		docs := ""
		if pages := checkout(t, "testdata/docs"); pages.Has(p.name) {
			docs = fmt.Sprintf("docs {\nfolder = %q\nfile = \"%s.docs.json\"\n}", pages.Path(p.name), p.name)
		}
		config += provider(p.name, p.name+".json", p.name, fmt.Sprintf("include = [%q]", p.include), realDataSources[p.name], docs)
		pins += fmt.Sprintf("%s = { source = \"registry.terraform.io/hashicorp/%[1]s\", version = %q }\n", p.name, p.version)
	}
	c.Write("gen.hcl", config+"terraform {\nrequired_providers {\n"+pins+"}\n}\n"+`
resource "postgresql_*" { external_name = { attribute = "name" } }
resource "postgresql_database" {
  field "owner" { reference = { resource = "postgresql_role" } }
}
`)
	run(c.Project, binary(t))
	run(c.Project, "go", "build", "./cmd/provider")
	c.install("config/crd/bases")
	for name, settings := range map[string]string{
		"tls": "{}", "random": "{}", "local": "{}",
		"kubernetes": fmt.Sprintf(`{"config_path": %q}`, c.files.Path("kubeconfig")),
		"helm":       fmt.Sprintf(`{"kubernetes": {"config_path": %q}}`, c.files.Path("kubeconfig")),
		"postgresql": fmt.Sprintf(`{"host": "127.0.0.1", "port": "%d", "username": "admin", "password": %q, "sslmode": "disable"}`, port, adminPassword),
	} {
		c.handle(t, "v1", "Secret", name).create("stringData: {settings: '" + settings + "'}")
		c.handle(t, name+".example.com/v1beta1", "ClusterProviderConfig", "default").create("spec: {credentials: {secretRef: {namespace: default, name: " + name + ", key: settings}}}")
	}
	// tofu installs the plugins.
	const script = "exec ./provider --debug --poll=2s"
	c.start(script)
	convertedExamplesBecomeReady(c)

	var all []handle
	create := func(plugin, kind, name, members string) handle {
		all = append(all, c.handle(t, plugin+".example.com/v1alpha1", kind, name).create(members))
		return all[len(all)-1]
	}
	psql := func(user, password, query string) string {
		out, _ := command(c.Project, "PGPASSWORD="+password, "psql", "-XtA", "-h", "127.0.0.1", "-p", fmt.Sprint(port), "-U", user, "-d", "postgres", "-c", query).CombinedOutput()
		return strings.TrimSpace(string(out))
	}
	input := c.handle(t, "v1", "Secret", "input").create(`stringData: {password: first-password, name: word, value: write-only-value}`)
	c.Write("chart/Chart.yaml", "apiVersion: v2\nname: chart\nversion: 1.0.0\n")
	c.Write("chart/templates/map.yaml", "apiVersion: v1\nkind: ConfigMap\nmetadata: {name: charted}\ndata: {word: '{{.Values.word}}', plain: '{{.Values.plain}}'}\n")
	psql("admin", adminPassword, "create role legacy connection limit 7 createdb")
	psql("admin", adminPassword, "create database legacy owner legacy connection limit 5")

	create("tls", "PrivateKey", "key", "spec: {forProvider: {algorithm: ECDSA}, writeConnectionSecretToRef: {name: key}}")
	cert := create("tls", "SelfSignedCert", "cert",
		"spec: {forProvider: {privateKeyPemSecretRef: {name: key, key: attribute.private_key_pem}, validityPeriodHours: 12, allowedUses: [server_auth], subject: [{commonName: a}]}}")
	password := create("random", "Password", "password", "spec: {forProvider: {length: 20}}")
	integer := create("random", "Integer", "integer", "spec: {forProvider: {min: 1, max: 1000000}}")
	create("local", "SensitiveFile", "file", fmt.Sprintf("spec: {forProvider: {filename: %q, contentSecretRef: {name: input, key: value}}}", c.Path("written")))
	configMap := create("kubernetes", "ConfigMapV1", "map", "spec: {forProvider: {metadata: {name: made, labels: {a: b}}, data: {one: '1', two: '2'}}}")
	create("kubernetes", "SecretV1", "secret", "spec: {forProvider: {metadata: {name: made}, dataSecretRef: {name: input}}}")
	manifest := create("kubernetes", "Manifest", "manifest", "spec: {forProvider: {manifest: {apiVersion: v1, kind: ConfigMap, metadata: {name: free, namespace: default}, data: {a: b}}}}")
	release := create("helm", "Release", "release", fmt.Sprintf(
		"spec: {forProvider: {name: release, chart: %q, set: [{name: plain, value: first}], setWoRevision: 1, "+
			"setWo: [{nameSecretRef: {name: input, key: name}, valueSecretRef: {name: input, key: value}}]}}", c.Path("chart")))
	role := create("postgresql", "Role", "app", named("app")+"spec: {forProvider: {login: true, connectionLimit: 3, passwordSecretRef: {name: input, key: password}}}")
	create("postgresql", "Database", "app", "spec: {forProvider: {name: app, ownerRef: {name: app}}}")
	create("postgresql", "Role", "legacy", named("legacy")+"spec: {managementPolicies: [Observe, Update], forProvider: {}}")
	imported := create("postgresql", "Database", "legacy", named("legacy")+"spec: {forProvider: {}}")
	settled := func() {
		for _, o := range all {
			o.ready()
		}
		before := len(c.files.Read("log"))
		for _, o := range all {
			eventually(t, func() string {
				return lacking(c.files.Read("log")[before:], fmt.Sprintf(`{"kind": %q, "request": {"name":%q,"namespace":"default"}, "upToDate": true}`, o.kind, o.name))
			})
		}
	}
	settled()
	public := c.handle(t, "tls.example.com/v1alpha1", "PublicKeyData", "public").create("spec: {forProvider: {privateKeyPemSecretRef: {name: key, key: attribute.private_key_pem}}}").ready()
	fixture.Equal(t, "the public key", public.get("status.atProvider.publicKeyPem"), all[0].get("status.atProvider.publicKeyPem"))
	// This one has its settings typed.
	c.handle(t, "v1", "Secret", "admin").create("stringData: {password: " + adminPassword + "}")
	typed := c.handle(t, "postgresql.example.com/v1beta1", "ProviderConfig", "typed")
	typed.create(fmt.Sprintf("spec: {settings: {host: 127.0.0.1, port: %d, username: admin, sslmode: disable, passwordSecretRef: {name: admin, key: password}}}", port)).says("Ready=True")
	c.handle(t, "postgresql.example.com/v1alpha1", "SchemasData", "schemas").create("spec: {forProvider: {database: postgres}, "+typed.using()+"}").ready().has("status.atProvider.schemas", "public")
	fixture.Equal(t, "the file", c.Read("written"), "write-only-value")
	fixture.Equal(t, "the chart's data", c.get("configmap/charted", ".data"), `{"plain":"first","word":"write-only-value"}`)
	fixture.Equal(t, "the Secret", c.secretData(t, "made")["password"], "first-password")
	fixture.Equal(t, "the login", psql("app", "first-password", "select 1"), "1")
	const databases = "select datname, pg_get_userbyid(datdba), datconnlimit from pg_database where datname in ('app', 'legacy') order by 1"
	fixture.Equal(t, "the databases", psql("admin", adminPassword, databases), "app|app|-1\nlegacy|legacy|5")

	chosen := func() string {
		return cert.get("status.atProvider.certPem") + integer.get("status.atProvider.result") + c.secretData(t, "key")["attribute.private_key_pem"]
	}
	before := chosen()
	c.stop()
	input.patch("stringData: {password: second-password}")
	c.handle(t, "v1", "Secret", "key").delete()
	c.start(script)
	configMap.edit("metadata: {labels: null}, data: {two: null}")
	manifest.edit("manifest: {data: {a: c}}")
	release.edit("set: [{name: plain, value: second}]")
	role.edit("connectionLimit: null")
	imported.edit("allowConnections: false")
	password.patch("spec: {writeConnectionSecretToRef: {name: generated}}")
	settled()
	fixture.Equal(t, "what the plugins chose", chosen(), before)
	fixture.Equal(t, "the length of the password", len(c.secretData(t, "generated")["attribute.result"]), 20)
	fixture.Equal(t, "the ConfigMaps", c.get("configmap/made", ".data}{.metadata.labels")+c.get("configmap/free", ".data"), `{"one":"1"}{"a":"c"}`)
	Contains(t, c.get("configmap/charted", ".data"), `"plain":"second"`)
	fixture.Equal(t, "the Secret", c.secretData(t, "made")["password"], "second-password")
	fixture.Equal(t, "the roles", psql("app", "second-password", "select rolconnlimit, rolcreatedb from pg_roles where rolname in ('app', 'legacy') order by rolname"), "-1|f\n7|t")
	fixture.Equal(t, "the databases", psql("admin", adminPassword, databases), "app|app|-1\nlegacy|legacy|5")

	integer.edit("max: 5").says("a change to spec.forProvider.max needs")
	c.handle(t, "v1", "Secret", "postgresql").patch(`stringData: {settings: '{"host": "127.0.0.1", "port": 1, "password": "` + adminPassword + `"}'}`)
	role.says("Synced=False", "127.0.0.1")
	c.handle(t, "v1", "Secret", "postgresql").patch(fmt.Sprintf(`stringData: {settings: '{"host": "127.0.0.1", "port": %d, "username": "admin", "password": %q, "sslmode": "disable"}'}`, port, adminPassword))
	for _, secret := range []string{adminPassword, "first-password", "second-password", "write-only-value", c.secretData(t, "generated")["attribute.result"]} {
		c.keepsSecret("roles.postgresql.example.com,databases,passwords,secretv1s,sensitivefiles", secret)
	}

	c.stop()
	input.delete()
	for _, o := range all {
		o.delete()
	}
	c.start(script)
	for _, o := range all {
		o.gone()
	}
	fixture.Equal(t, "what is left", c.kubectl("get", "configmaps", "-o", "name")+psql("admin", adminPassword, databases)+fmt.Sprint(c.secretData(t, "made"), c.Has("written")), "map[] false")
	fixture.Equal(t, "the roles that are left", psql("admin", adminPassword, "select rolname from pg_roles where rolname in ('app', 'legacy')"), "legacy")
}
