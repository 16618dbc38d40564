# CRDs that a server takes and that generators do not expect.
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: big-oxen.odd.example.com
spec:
  group: odd.example.com
  scope: Cluster
  names: {kind: Ox, listKind: Herd, plural: big-oxen}
  versions:
    - name: v1
      served: true
      storage: true
      subresources: &subresources
        status: {}
        scale: {specReplicasPath: .spec.replicas, statusReplicasPath: .status.replicas}
      schema: &schema
        openAPIV3Schema:
          type: object
          properties:
            name: {type: string}
            labels: {type: boolean}
            status:
              type: object
              properties:
                replicas: {type: integer, format: int32}
            spec:
              type: object
              required: [horns, owner, tags]
              properties:
                replicas: {type: integer, format: int32}
                horns: {type: integer, default: 2}
                owner: {type: string, nullable: true}
                tags: {type: array, nullable: true, items: {type: string}}
                weight: {type: integer, format: int32, minimum: 0, maximum: 4294967295}
                "a,b": {type: string}
                additionalProperties: {type: string}
                $ref: {type: string}
                gaps: {type: array, items: {type: string, nullable: true}}
                grades: {type: array, items: {type: string, nullable: true, enum: [a, b, null]}}
                dates: {type: object, additionalProperties: {type: string, format: date-time, nullable: true}}
                grid: {type: array, items: {type: array, nullable: true, items: {type: integer, nullable: true}}}
                calves:
                  type: array
                  items: {type: object, nullable: true, properties: {age: {type: integer}}}
                pens:
                  type: object
                  additionalProperties: {type: object, nullable: true, properties: {size: {type: number}}}
                notes:
                  type: array
                  items: {type: object, nullable: true, x-kubernetes-preserve-unknown-fields: true}
    - {name: stable-1, served: true, storage: false, deprecated: true, subresources: *subresources, schema: *schema}
    - {name: main, served: false, storage: false, schema: *schema}
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: resources.odd.example.com
spec:
  group: odd.example.com
  scope: Namespaced
  names: {kind: Resource, plural: resources}
  versions:
    - name: v1
      served: true
      storage: true
      subresources: {status: {}}
      schema:
        openAPIV3Schema: {type: object, x-kubernetes-preserve-unknown-fields: true}
---
apiVersion: v1
kind: List
items:
  - apiVersion: apiextensions.k8s.io/v1
    kind: CustomResourceDefinition
    metadata: {name: types.odd.example.com}
    spec:
      group: odd.example.com
      scope: Namespaced
      names: {kind: Type, plural: types}
      versions: &bare
        - {name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object}}}
  - apiVersion: apiextensions.k8s.io/v1
    kind: CustomResourceDefinition
    metadata: {name: typenamespaces.odd.example.com}
    spec: {group: odd.example.com, scope: Namespaced, names: {kind: TypeNamespace, plural: typenamespaces}, versions: *bare}
  - apiVersion: apiextensions.k8s.io/v1
    kind: CustomResourceDefinition
    metadata: {name: list.odd.example.com}
    spec: {group: odd.example.com, scope: Namespaced, names: {kind: dashed-kind, plural: list}, versions: *bare}
  - apiVersion: apiextensions.k8s.io/v1
    kind: CustomResourceDefinition
    metadata: {name: sorts.other.example.com}
    spec: {group: other.example.com, scope: Namespaced, names: {kind: Type, plural: sorts}, versions: *bare}
