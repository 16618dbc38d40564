apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: providerconfigs.acme.example.com}
spec:
  group: acme.example.com
  scope: Cluster
  names: {kind: ProviderConfig, plural: providerconfigs}
  versions:
  - name: v1alpha1
    served: true
    storage: true
    schema:
      openAPIV3Schema:
        type: object
        properties:
          spec: {type: object, properties: {tenant: {type: string}}}
