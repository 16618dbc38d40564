apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: pumps.acme.example.com}
spec:
  group: acme.example.com
  scope: Namespaced
  names: {kind: Pump, plural: pumps}
  versions:
    - name: v1beta1
      served: true
      storage: true
      schema:
        openAPIV3Schema:
          type: object
          properties:
            rate: {type: string}
    - name: v1
      served: true
      storage: false
      schema:
        openAPIV3Schema:
          type: object
          properties:
            rate: {type: integer, default: 5, minimum: 0, exclusiveMinimum: true, maximum: 1000000}
            code: {type: integer, enum: [301, 302]}
            note: {type: string, description: Free text., default: "a\n+kubebuilder:b", minLength: 1, pattern: "^a\n"}
            tags: {type: array, maxItems: 1, items: {type: string, minLength: 2, maxLength: 8, pattern: '^\w+$'}}
            inlet: {type: object, properties: {bore: {type: number, maximum: 2.5}, name: {type: string, maxLength: 63}}}
            outlet: {type: object, properties: {bore: {type: number, maximum: 4}, name: {type: string, maxLength: 63}}}
