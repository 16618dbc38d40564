//go:build unix

package e2e

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	. "github.com/kindgen/kindgen/internal/testkit"
)

func TestCrossplaneTutorial(t *testing.T) {
	t.Parallel()
	useMirrorForTofu(t)
	c := newCluster(t, stableFolder(t))

	out := runAsUser(c.Project, docScript(t, "docs/crossplane.md", "tutorial-generate"))
	if Contains(t, out, "Note: The config has no docs block", "the repository cannot be read"); strings.Contains(out, "Warning: Provider has no pin") {
		t.Errorf("the tutorial starts with a warning:\n%s", out)
	}
	run(c.Project, "go", "build", "-o", c.files.Path("provider"), "./cmd/provider")
	c.start(docScript(t, "docs/crossplane.md", "tutorial-run"))
	Contains(t, runAsUser(c.Project, docScript(t, "docs/crossplane.md", "tutorial-use")), "condition met", "BEGIN PUBLIC KEY", "attribute.private_key_pem")
	const key, config = "privatekey.tls.example.com/web", "clusterproviderconfig.tls.example.com/default"
	for category, want := range map[string][]string{"managed": {key}, "tls": {key}, "crossplane": {config, key}} {
		if got := slices.Sorted(strings.FieldsSeq(c.kubectl("get", category, "-o", "name"))); !slices.Equal(got, want) {
			t.Errorf("kubectl get %s lists %q", category, got)
		}
	}
	Contains(t, strings.Join(strings.Fields(c.kubectl("get", "managed")), " "), "NAME SYNCED READY EXTERNAL-NAME AGE", "web True True")
	private := c.secret("web-key", "attribute.private_key_pem")
	Contains(t, private, "BEGIN PRIVATE KEY")

	c.start(c.files.Path("provider") + " --debug --poll=2s")
	c.apply("tls.example.com/v1alpha1", "SelfSignedCert", "1st.web",
		"forProvider: {privateKeyPemSecretRef: {name: web-key, key: attribute.private_key_pem}, validityPeriodHours: 12, allowedUses: [server_auth]}")
	c.ready("selfsignedcert/1st.web")
	c.settled("1st.web")
	cert := c.get("selfsignedcert/1st.web", ".status.atProvider.certPem")
	Contains(t, cert, "BEGIN CERTIFICATE")
	c.start(c.files.Path("provider") + " --debug --poll=2s")
	c.settled("1st.web")
	c.settled("web")
	if c.secret("web-key", "attribute.private_key_pem") != private || c.get("selfsignedcert/1st.web", ".status.atProvider.certPem") != cert {
		t.Error("a restart made another key or certificate")
	}
	c.keepsSecret("privatekeys,selfsignedcerts", strings.Split(private, "\n")[1])
	// The certificate outlives the Secret that it refers to.
	c.kubectl("delete", "privatekey/web", "secret/web-key", "--timeout=2m")
	c.kubectl("delete", "selfsignedcert/1st.web", "--timeout=2m")
}

const acmeHints = `crossplane {}
terraform {
  required_providers {
    acme = { source = "example.com/acme/acme", version = "1.0.0" }
  }
}
resource "acme_net_network" {
  scope = "Cluster"
  field "id" { type = int }
}
resource "acme_lb_instance" {
  external_name = { import_id = "balancers/{external_name}" }
  field "network_id" {
    type      = int
    reference = { resource = "acme_net_network", attribute = "id" }
  }
  field "listeners.port" { type = int_or_string }
  field "listeners.protocol" { name = "scheme" }
  field "zone" { late_init = false }
  field "endpoint" { connection_detail = "url" }
}
`

// buildAcme generates and builds the Crossplane provider for this module's own Terraform provider.
func (c *cluster) buildAcme() {
	run(c.Project, "go", "build", "-o", c.files.Path("mirror/"+acmePlugin), "github.com/kindgen/kindgen/e2e/providers/framework")
	setenv(c.T, "TF_CLI_CONFIG_FILE", installFrom(c.T, c.files.Path("mirror")))
	c.Write("gen.hcl", Provider(`groups = "first_word"`)+acmeHints)
	run(c.Project, binary(c.T), "--strict")
	checkGoFiles(c.Project)
	run(c.Project, "go", "build", "./client/...")
	run(c.Project, "go", "build", "./cmd/provider")
	// The code from the provider's templates compiles only here, so this is where it is linted.
	lint(c.Project, "cmd/provider", "apis/internal/terraform")
}

func TestCrossplaneProvider(t *testing.T) {
	t.Parallel()
	cloud := Project{T: t, Dir: t.TempDir()}
	c := newCluster(t, newModule(t))
	c.buildAcme()
	c.install("config/crd/bases")
	const provider, lb, password = "./provider --debug --poll=2s", "lb.acme.example.com/v1alpha1", `pa$${ss} "word"`
	c.start(provider)

	c.apply("net.acme.example.com/v1alpha1", "Network", "main, labels: {tier: web}", "forProvider: {name: main, meta: {a: [1, x]}}, writeConnectionSecretToRef: {namespace: default, name: net}")
	c.until(`ClusterProviderConfig default: clusterproviderconfigs.acme.example.com "default" not found`, c.conditions("network/main"))
	c.kubectl("create", "secret", "generic", "acme", fmt.Sprintf(`--from-literal=settings={"dir":%q}`, cloud.Dir), "--from-literal=password="+password)
	c.apply("acme.example.com/v1beta1", "ClusterProviderConfig", "default", "credentials: {secretRef: {namespace: default, name: acme, key: settings}}")
	c.apply("acme.example.com/v1beta1", "ProviderConfig", "own", "credentials: {secretRef: {name: acme, key: settings}}")
	spec := func(name, port string) string {
		return `providerConfigRef: {kind: ProviderConfig, name: own}, writeConnectionSecretToRef: {name: lb}, initProvider: {note: first}, forProvider: {name: '` + name +
			`', networkIdSelector: {matchLabels: {tier: web}}, passwordSecretRef: {name: acme, key: password}, listeners: [{port: ` + port + `, scheme: TCP}]}`
	}
	c.apply(lb, "Instance", "web", spec(`${file("x")}`, "80"))
	c.ready("network/main")
	c.ready("instance/web")
	c.settled("web")

	id, network := c.get("instance/web", ".status.atProvider.id"), c.get("network/main", `.metadata.annotations.crossplane\.io/external-name`)
	file := "acme_lb_instance-" + id + ".json"
	stored := func() string { return cloud.Read(file) }
	Contains(t, stored(), `"Name":"${file(\"x\")}"`, `"NetworkID":`+network+",", `"Password":"pa$${ss} \"word\""`, `[{"Port":80,"Protocol":"TCP"}]`, `"Note":"first"`)
	Contains(t, cloud.Read("acme_net_network-"+network+".json"), `"Keys":`+c.secret("net", "attribute.keys")+"}")
	Contains(t, stored(), `"Endpoint":"`+c.secret("lb", "url")+`"`, `"Region":"`+c.get("instance/web", ".spec.forProvider.region")+`"`)
	if got := c.get("instance/web", ".spec.forProvider.zone") + c.get("instance/web", ".spec.forProvider.note") + c.get("network/main", ".status.atProvider.meta"); got != `{"a":[1,"x"]}` {
		t.Errorf("zone, note and meta are %s", got)
	}

	// An update is applied, and drift is mended, but not in what only initProvider has.
	c.apply(lb, "Instance", "web", spec("web", "443"))
	c.until(`"Port":443`, stored)
	c.settled("web")
	cloud.Write(file, strings.NewReplacer(`"Port":443`, `"Port":22`, "first", "theirs").Replace(stored()))
	c.until(`"Port":443`, stored)
	Contains(t, stored(), `"Note":"theirs"`)

	cloud.Write("acme_lb_instance-old.json", `{"ID":"old","Name":"theirs","NetworkID":1,"Listeners":[{"Port":8080,"Protocol":"HTTP"}]}`)
	c.apply(lb, "Instance", "old, annotations: {crossplane.io/external-name: old}", "managementPolicies: [Observe], forProvider: {}")
	c.ready("instance/old")
	Contains(t, c.get("instance/old", ".status.atProvider.listeners"), `[{"port":8080,"scheme":"HTTP"}]`)
	c.apply(lb, "Instance", "bad", strings.Replace(spec("forbidden", "80"), "name: lb", "name: bad", 1))
	c.until("the name is taken", c.conditions("instance/bad"))
	c.keepsSecret("instances,networks", `pa$${ss}`)
	c.keepsSecret("instances,networks", strings.Trim(c.secret("net", "attribute.keys"), `[]"`))
	c.kubectl("delete", "instance/old", "instance/bad", "--timeout=2m")
	c.files.Write("object.yaml", "---\n{apiVersion: "+lb+", kind: Instance, metadata: {name: x}, spec: {forProvider: {}}}")
	refusal, _ := command(c.Project, "kubectl", "apply", "-f", c.files.Path("object.yaml")).CombinedOutput()
	Contains(t, string(refusal), "spec.forProvider.networkId is required")

	before, files := stored(), cloud.Glob("*")
	c.start(provider)
	c.settled("web")
	c.settled("main")
	if now := cloud.Glob("*"); len(files) != 3 || fmt.Sprint(now) != fmt.Sprint(files) || stored() != before {
		t.Errorf("the restart made %q of %q, and %s of %s", now, files, stored(), before)
	}

	// One object is deleted while no provider runs.
	c.kubectl("delete", "instance/web", "--timeout=2m")
	c.stop()
	c.kubectl("delete", "network/main", "--wait=false")
	c.start(provider)
	c.kubectl("wait", "network/main", "--for=delete", "--timeout=2m")
	if left := cloud.Glob("*"); fmt.Sprint(left) != "[acme_lb_instance-old.json]" {
		t.Errorf("left are %q", left)
	}
}
