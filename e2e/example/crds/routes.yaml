# The CRD of an operator that this repository's controller talks to.
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: routes.edge.example.org
spec:
  group: edge.example.org
  scope: Namespaced
  names:
    kind: Route
    plural: routes
  versions:
    - name: v1
      served: true
      storage: true
      subresources:
        status: {}
      schema:
        openAPIV3Schema:
          description: A route sends the requests for a host to a Service.
          type: object
          required: [spec]
          properties:
            spec:
              type: object
              required: [host, backend]
              properties:
                host:
                  description: The name that clients ask for.
                  type: string
                backend:
                  description: Where requests go.
                  type: object
                  required: [name, port]
                  properties:
                    name:
                      type: string
                    port:
                      description: A port of the Service, by number or name.
                      anyOf:
                        - type: integer
                        - type: string
                      x-kubernetes-int-or-string: true
                redirect:
                  description: What happens to requests without TLS.
                  type: string
                  enum: [None, Permanent, Temporary]
                  default: None
                timeout:
                  description: How long the backend may take, such as 30s.
                  type: string
                plugin:
                  description: A plugin by name, with its own settings beside that.
                  type: object
                  x-kubernetes-preserve-unknown-fields: true
                  properties:
                    name:
                      type: string
            status:
              type: object
              properties:
                admittedAt:
                  type: string
                  format: date-time
