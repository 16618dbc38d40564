# Conditions of unusual forms, and fields that have the names of helpers.
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: pumps.acme.example.com}
spec:
  group: acme.example.com
  scope: Namespaced
  names: {kind: Pump, plural: pumps}
  versions:
    - name: v1
      served: true
      storage: true
      schema:
        openAPIV3Schema:
          type: object
          properties:
            objectKind: {type: string}
            spec:
              type: object
              properties:
                rate: {type: integer}
                getRate: {type: boolean}
                conditions: {type: array, items: {type: object, properties: {field: {type: string}}}}
            status:
              type: object
              properties:
                setCondition: {type: boolean}
                conditions:
                  type: array
                  items:
                    type: object
                    properties: {type: {type: string, enum: [Primed, Dry]}, status: {type: string}, lastTransitionTime: {type: string}}
