# Fetched by kindgen generate, which fetches again when one of these changes in the config:
#   git "operator"
#   version "v1.2.0"
#   files "config/*.yaml"
---
kind: [
