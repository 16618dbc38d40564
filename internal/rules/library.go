package rules

import (
	"regexp"
	"strings"
	"sync"

	"github.com/google/cel-go/cel"
	"github.com/google/cel-go/checker"
	"github.com/google/cel-go/ext"
)

// library declares the functions that an API server adds to CEL, as receiver.name(arguments)result. The package that
// defines them would bring most of a server into the user's go.mod.
const library = `
	T[].isSorted()bool T[].sum()T T[].min()T T[].max()T T[].indexOf(T)int T[].lastIndexOf(T)int
	string.find(string)string string.findAll(string)string[] string.findAll(string,int)string[]
	url(string)URL isURL(string)bool URL.getScheme()string URL.getHost()string URL.getHostname()string URL.getPort()string
	URL.getEscapedPath()string URL.getQuery()query
	quantity(string)Quantity isQuantity(string)bool sign(Quantity)int Quantity.isGreaterThan(Quantity)bool
	Quantity.isLessThan(Quantity)bool Quantity.compareTo(Quantity)int Quantity.asApproximateFloat()double
	Quantity.asInteger()int Quantity.isInteger()bool Quantity.add(Quantity)Quantity Quantity.add(int)Quantity
	Quantity.sub(Quantity)Quantity Quantity.sub(int)Quantity
	ip(string)IP isIP(string)bool ip.isCanonical(string)bool string(IP)string IP.family()int IP.isUnspecified()bool
	IP.isLoopback()bool IP.isLinkLocalMulticast()bool IP.isLinkLocalUnicast()bool IP.isGlobalUnicast()bool
	cidr(string)CIDR isCIDR(string)bool string(CIDR)string CIDR.containsIP(string)bool CIDR.containsIP(IP)bool
	CIDR.containsCIDR(string)bool CIDR.containsCIDR(CIDR)bool CIDR.ip()IP CIDR.prefixLength()int CIDR.masked()CIDR
	semver(string)Semver semver(string,bool)Semver isSemver(string)bool isSemver(string,bool)bool Semver.major()int
	Semver.minor()int Semver.patch()int Semver.isGreaterThan(Semver)bool Semver.isLessThan(Semver)bool Semver.compareTo(Semver)int
	format.named(string)Format? Format.validate(string)string[]? format.dns1123Label()Format format.dns1123Subdomain()Format
	format.dns1035Label()Format format.qualifiedName()Format format.dns1123LabelPrefix()Format
	format.dns1123SubdomainPrefix()Format format.dns1035LabelPrefix()Format format.labelValue()Format format.uri()Format
	format.uuid()Format format.byte()Format format.date()Format format.datetime()Format`

var signature = regexp.MustCompile(`^(?:([A-Z][\w\[\]]*|string)\.)?([\w.]+)\((.*)\)(.+)$`)

func libraryType(name string) *cel.Type {
	if elem, ok := strings.CutSuffix(name, "?"); ok {
		return cel.OptionalType(libraryType(elem))
	}
	if elem, ok := strings.CutSuffix(name, "[]"); ok {
		return cel.ListType(libraryType(elem))
	}
	known := map[string]*cel.Type{
		"bool": cel.BoolType, "int": cel.IntType, "double": cel.DoubleType, "string": cel.StringType,
		"T": cel.TypeParamType("T"), "query": cel.MapType(cel.StringType, cel.ListType(cel.StringType)),
	}
	if t, ok := known[name]; ok {
		return t
	}
	return cel.OpaqueType("kubernetes." + name)
}

var environment = sync.OnceValues(func() (*cel.Env, error) {
	options := []cel.EnvOption{
		cel.HomogeneousAggregateLiterals(), cel.CrossTypeNumericComparisons(true), cel.OptionalTypes(),
		cel.ASTValidators(cel.ValidateDurationLiterals(), cel.ValidateTimestampLiterals(), cel.ValidateRegexLiterals()),
		ext.Strings(ext.StringsVersion(2)), ext.Sets(), ext.TwoVarComprehensions(), ext.Lists(ext.ListsVersion(3)),
		cel.CostEstimatorOptions(checker.PresenceTestHasCost(false)),
	}
	for text := range strings.FieldsSeq(library) {
		parts, overload := signature.FindStringSubmatch(text), cel.Overload
		var arguments []*cel.Type
		for name := range strings.FieldsFuncSeq(parts[1]+","+parts[3], func(r rune) bool { return r == ',' }) {
			arguments = append(arguments, libraryType(name))
		}
		if parts[1] != "" {
			overload = cel.MemberOverload
		}
		options = append(options, cel.Function(parts[2], overload(text, arguments, libraryType(parts[4]))))
	}
	return cel.NewEnv(options...)
})
