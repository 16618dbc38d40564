package naming

import (
	"strings"
	"testing"
)

func TestSingular(t *testing.T) {
	t.Parallel()
	const pairs = `listeners:listener backendRefs:backend_Ref policies:policy cookies:cookie addresses:address matches:match caches:cache
		approaches:approach boxes:box databases:database aliases:alias statuses:status indices:index topics:topic metrics:metric
		subnet_ids:subnet_id podIPs:pod_ip uris:uri skus:sku wafs:waf
		status:status alias:alias tls:tls cors:cors ingress:ingress analysis:analysis analytics:analytics series:series
		metadata:metadata criteria:criteria kubernetes:kubernetes efs:efs as:as rules_v2:rules_v2 $:$`
	s := newSpeller([]string{"WAF"})
	for pair := range strings.FieldsSeq(pairs) {
		if plural, want, _ := strings.Cut(pair, ":"); s.singular(plural) != want {
			t.Errorf("the singular of %s is %s, not %s", plural, s.singular(plural), want)
		}
	}
}
