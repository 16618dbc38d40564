# Fetched by kindgen generate, which fetches again when one of these changes in the config:
#   git "operator"
#   version "v1.2.0"
#   files "config/*.yaml"
# From "config/pump.yaml"
---
# The only CRD.
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: pumps.acme.example.com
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
            spec:
              type: object
              properties:
                rate: {type: integer}
