//go:build unix

package main

import (
	"context"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"strings"
	"time"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
)

const anARN = "arn:aws:any:us-east-1:123456789012:"

// activeKinds are in ten services. Each has the name to import, and what its service answers to the request that reads it.
var activeKinds = []struct{ group, kind, plural, name, request, answer string }{
	{"athena", "Workgroup", "workgroups", "one", "GetWorkGroup", `{"WorkGroup": {"Name": "one", "State": "ENABLED"}}`},
	{"cloudwatch", "EventBus", "eventbuses", "one", "DescribeEventBus", `{"Name": "one", "Arn": "` + anARN + `one"}`},
	{"cloudwatch", "LogGroup", "loggroups", "one", "DescribeLogGroups", `{"logGroups": [{"logGroupName": "one", "arn": "` + anARN + `one"}]}`},
	{"codecommit", "Repository", "repositories", "one", "GetRepository", `{"repositoryMetadata": {"repositoryName": "one", "Arn": "` + anARN + `one"}}`},
	{"ecr", "Repository", "repositories", "one", "DescribeRepositories", `{"repositories": [{"repositoryName": "one", "repositoryArn": "` + anARN + `one"}]}`},
	{"ecs", "Cluster", "clusters", "one", "DescribeClusters", `{"clusters": [{"clusterName": "one", "clusterArn": "` + anARN + `one", "status": "ACTIVE"}]}`},
	{"glue", "CatalogDatabase", "catalogdatabases", "123456789012:one", "GetDatabase", `{"Database": {"Name": "one"}}`},
	{"kms", "Alias", "aliases", "alias/one", "ListAliases", `{"Aliases": [{"AliasName": "alias/one", "AliasArn": "arn:aws:kms:us-east-1:123456789012:alias/one", "TargetKeyId": "key"}]}`},
	{"secretsmanager", "Secret", "secrets", anARN + "one", "DescribeSecret", `{"Name": "one", "ARN": "` + anARN + `one"}`},
	{"swf", "Domain", "domains", "one", "DescribeDomain", `{"domainInfo": {"name": "one", "status": "REGISTERED", "arn": "` + anARN + `one"}, "configuration": {"workflowExecutionRetentionPeriodInDays": "1"}}`},
}

// fakeAWS answers those requests on loopback, and counts them as reads. To any other it answers with an empty object.
func fakeAWS() *httptest.Server {
	return httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		answer := "{}"
		for _, k := range activeKinds {
			if strings.HasSuffix(r.Header.Get("X-Amz-Target"), "."+k.request) {
				counter := must(os.OpenFile(work.path("reads"), os.O_APPEND|os.O_WRONLY, 0))
				must(counter.WriteString("."))
				must(0, counter.Close())
				answer = k.answer
			}
		}
		_, _ = io.WriteString(w, answer) // the plugin may have been stopped
	}))
}

// awsProvider measures one provider for all of aws, of whose CRDs ten are installed. tofu installs the real plugin.
func awsProvider() {
	f, _ := newModule("awsprovider")
	f.write("gen.hcl", provider("aws", corpus("aws-6.46.0"), byFirstWord)+`crossplane {}
terraform {
  required_providers {
    aws = { source = "registry.terraform.io/hashicorp/aws", version = "6.46.0" }
  }
}
output { generators = ["deepcopy", "crds"] }
`)
	f.run("kindgen")
	f.run("go", "build", "./cmd/provider").print("go build ./cmd/provider")
	awsMemory(f)
}

func awsMemory(f folder) {
	var crds []string
	for _, plural := range []string{"providerconfigs", "clusterproviderconfigs", "providerconfigusages", "clusterproviderconfigusages"} {
		crds = append(crds, f.path("config/crd/bases/aws.example.com_"+plural+".yaml"))
	}
	for _, k := range activeKinds {
		crds = append(crds, f.path("config/crd/bases/"+k.group+".aws.example.com_"+k.plural+".yaml"))
	}
	c, cloud := newCluster(crds...), fakeAWS()
	defer func() { must(0, c.Stop()) }()
	defer cloud.Close()
	must(0, os.Setenv("AWS_ENDPOINT_URL", cloud.URL))
	c.create(`{apiVersion: v1, kind: Secret, metadata: {namespace: default, name: aws}, stringData: {key: made-up}}`)
	c.create(`{apiVersion: aws.example.com/v1beta1, kind: ClusterProviderConfig, metadata: {name: default}, spec: {settings: {region: us-east-1,
		accessKeySecretRef: %s, secretKeySecretRef: %[1]s, skipCredentialsValidation: true, skipMetadataApiCheck: "true", skipRequestingAccountId: true}}}`,
		"{namespace: default, name: aws, key: key}")
	const each = 10
	for _, k := range activeKinds {
		for i := range each {
			c.create(`{apiVersion: %s.aws.example.com/v1alpha1, kind: %s, metadata: {namespace: default, name: o%d, annotations: {crossplane.io/external-name: %q}},
				spec: {managementPolicies: [Observe], forProvider: {region: us-east-1}}}`, k.group, k.kind, i, k.name)
		}
	}

	provider := contender{folder: f}.start("--poll=10s", "--max-reconcile-rate=20")
	defer provider.stop()
	starting := provider.watch(3 * each * len(activeKinds))
	for _, k := range activeKinds {
		list := unstructured.UnstructuredList{Object: map[string]any{"apiVersion": k.group + ".aws.example.com/v1alpha1", "kind": k.kind + "List"}}
		must(0, c.kube.List(context.Background(), &list))
		if text := string(must(list.MarshalJSON())); strings.Count(text, `"reason":"ObserveMatched"`) != each {
			panic(fmt.Sprintf("not every %s has been read and planned: %.2000s", k.kind, text))
		}
	}
	began, running := time.Now(), provider.watch(1000)
	fmt.Printf("  the first 300 reconciles peak at %.0f MiB, of which %.0f are not from the programs' files\n", starting.mib(), starting.ownMiB())
	fmt.Printf("  the next 1,000, in %.0f s, at %.0f and %.0f MiB\n", time.Since(began).Seconds(), running.mib(), running.ownMiB())
	resident, own := max(starting.mib(), running.mib()), max(starting.ownMiB(), running.ownMiB())
	verdict(own < 500, "ten kinds take %.0f MiB of their own with the plugin, under 500", own)
	verdict(resident < 500, "and %.0f MiB with the pages of files that the kernel could take back, under 500", resident)
}
