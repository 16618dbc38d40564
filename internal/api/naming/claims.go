package naming

import (
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/kindgen/kindgen/internal/model"
)

// The Go types for references to Secrets. Every package reserves them, so that a new secret renames nothing.
const (
	SecretKeyRef        = "SecretKeyRef"
	SecretRef           = "SecretRef"
	ClusterSecretKeyRef = "ClusterSecretKeyRef"
	ClusterSecretRef    = "ClusterSecretRef"
)

var (
	// schemeKinds are in every group of a scheme.
	schemeKinds = strings.Fields(`WatchEvent ListOptions GetOptions DeleteOptions CreateOptions UpdateOptions PatchOptions`)
	// kubectl reads a List as a list of other objects, and the fake clientset will not store the rest.
	unusableKinds = strings.Fields(`List Status
		PodLogOptions PodExecOptions PodAttachOptions PodPortForwardOptions PodProxyOptions NodeProxyOptions ServiceProxyOptions`)
)

// scope is a set of names that must differ from each other.
type scope uint8

const (
	serverKinds scope = iota
	serverResources
	awkwardKinds
	fakeResources
	apiTypes
	apiConstants
	typedClients
	clientMethods
	listers
	informers
)

// name is a name in a scope. Case is ignored, since file names and private names are made by lowering it.
type name struct {
	scope   scope
	version string
	folded  string
}

// claim is a name as it is spelled.
type claim struct {
	name
	spelled string
}

func claimsIn(s scope, version string, spelled ...string) []claim {
	out := make([]claim, len(spelled))
	for i, text := range spelled {
		out[i] = claim{name{s, version, strings.ToLower(text)}, text}
	}
	return out
}

// claims holds who has each name in one group. Reserved names have no resource.
type claims map[name]*model.Resource

// claimsOfAKind is about how many names a kind takes, apart from its nested types.
const claimsOfAKind = 50

// newClaims reserves the names in a group of so many kinds, whose versions have these Go packages.
func newClaims(folder string, packages map[string]string, kinds int) claims {
	c := make(claims, claimsOfAKind*kinds)
	for v, pkg := range packages {
		c.take(nil, claimsIn(apiTypes, v, "GroupName", "GroupVersion", "SchemeGroupVersion", "SchemeBuilder", "AddToScheme", "Resource"))
		c.take(nil, typeClaims(v, SecretKeyRef, SecretRef, ClusterSecretKeyRef, ClusterSecretRef))
		c.take(nil, claimsIn(typedClients, v, folder+pkg+"Interface", folder+pkg+"Client", "NewForConfig", "NewForConfigOrDie", "NewForConfigAndClient", "setConfigDefaults"))
		c.take(nil, claimsIn(clientMethods, v, "RESTClient", "Fake", "List", "ResourceIndexer"))
		c.take(nil, claimsIn(informers, v, "TypedInformer"))
	}
	c.take(nil, append(claimsIn(serverKinds, "", schemeKinds...), claimsIn(awkwardKinds, "", unusableKinds...)...))
	return c
}

func (c claims) take(owner *model.Resource, wanted []claim) {
	for _, w := range wanted {
		c[w.name] = owner
	}
}

// conflict returns the first wanted name that is taken, and by whom.
func (c claims) conflict(wanted []claim) (spelled string, owner *model.Resource, found bool) {
	for _, w := range wanted {
		if owner, taken := c[w.name]; taken {
			return w.spelled, owner, true
		}
	}
	return "", nil, false
}

// typeClaims returns the names that Go types take, among them their apply configurations.
func typeClaims(version string, types ...string) []claim {
	var out []claim
	for _, t := range types {
		out = append(out, claimsIn(apiTypes, version, t, t+"ApplyConfiguration")...)
	}
	return out
}

// pluralClaims returns the names that a kind's plural takes.
func pluralClaims(kind *kindNames) []claim {
	return append(claimsIn(serverResources, "", kind.Plural), inEachVersion(kind, goPluralClaims(kind))...)
}

func goPluralClaims(kind *kindNames) []claim {
	p, v := kind.GoPlural, kind.Resource.Version
	return append(claimsIn(typedClients, v, p+"Getter", p, "new"+p), claimsIn(clientMethods, v, p)...)
}

// kindClaims returns every name that a kind which kindgen defines takes, in an API server and in Go.
func kindClaims(kind *kindNames) []claim { return append(serverClaims(kind), ownGoClaims(kind)...) }

func serverClaims(kind *kindNames) []claim {
	return append(claimsIn(serverKinds, "", kind.Name, kind.ListKind), claimsIn(serverResources, "", strings.ToLower(kind.Name), kind.Plural)...)
}

// ownGoClaims returns the names that a kind which kindgen defines takes in Go. With a go_name, it may have a kind that does not
// suit every client.
func ownGoClaims(kind *kindNames) []claim {
	k, v := kind.GoName, kind.Resource.Version
	guess, _ := meta.UnsafeGuessKindToResource(schema.GroupVersionKind{Kind: k})
	return append(claimsIn(awkwardKinds, "", k), inEachVersion(kind, slices.Concat(
		claimsIn(fakeResources, v, guess.Resource, strings.ToLower(k)),
		goClaims(kind),
		typeClaims(v, k+"Spec", k+"Status", k+"Parameters", k+"Observation"),
	))...)
}

// inEachVersion returns claims in a kind's current version, with the same in its older ones.
func inEachVersion(kind *kindNames, current []claim) []claim {
	all := current
	for _, version := range kind.Resource.OlderVersions.Or(nil) {
		for _, c := range current {
			c.version = version
			all = append(all, c)
		}
	}
	return all
}

// goClaims returns the names that any kind takes in the generated packages.
func goClaims(kind *kindNames) []claim {
	k, v := kind.GoName, kind.Resource.Version
	return slices.Concat(
		typeClaims(v, k, k+"List"), goPluralClaims(kind),
		claimsIn(apiTypes, v, "Extract"+k, "Extract"+k+"From", "Extract"+k+"Status", "Extract"+k+"Scale"),
		claimsIn(typedClients, v, k+"Interface", k+"Expansion"),
		claimsIn(listers, v, k+"Lister", k+"NamespaceLister", "New"+k+"Lister"),
		claimsIn(informers, v, k+"IndexInformer", k+"HandlerFuncs", k+"DetailedHandlerFuncs", k+"FilteringHandler", k+"Indexers", "Deleted"+k, "To"+k+"IndexInformer",
			k+"Informer", "Typed"+k+"Informer", "ToTyped"+k+"Informer", "New"+k+"Informer", "NewTyped"+k+"Informer", "NewFiltered"+k+"Informer", "NewTypedFiltered"+k+"Informer"),
	)
}
