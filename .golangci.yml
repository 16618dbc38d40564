version: "2"
run:
  # Tests lint the code that they generate while this repository is being linted.
  allow-parallel-runners: true
  build-tags: [crossplane]
linters:
  default: standard
  enable:
    - copyloopvar
    - depguard
    - errorlint
    - forbidigo
    - gocritic
    - intrange
    - misspell
    - nilerr
    - revive
    - unconvert
    - unparam
  settings:
    # source, api and emit meet only in the model, and nothing below the pipeline knows what calls it.
    depguard:
      rules:
        only-source-reads:
          list-mode: lax
          files: ["**/internal/**", "!$test", "!**/internal/source/**", "!**/internal/pipeline/**", "!**/internal/cli/**"]
          deny:
            - pkg: github.com/kindgen/kindgen/internal/source/
        only-api-decides:
          list-mode: lax
          files: ["**/internal/**", "!$test", "!**/internal/api/**", "!**/internal/configfile/**", "!**/internal/pipeline/**", "!**/internal/cli/**"]
          deny:
            - pkg: github.com/kindgen/kindgen/internal/api/
        only-emit-writes:
          list-mode: lax
          files: ["**/internal/**", "!$test", "!**/internal/emit/**", "!**/internal/pipeline/**", "!**/internal/cli/**"]
          deny:
            - pkg: github.com/kindgen/kindgen/internal/emit/
        nothing-calls-up:
          list-mode: lax
          files: ["**/internal/**", "!$test", "!**/internal/pipeline/**", "!**/internal/cli/**", "!**/internal/testkit/**"]
          deny:
            - pkg: github.com/kindgen/kindgen/internal/pipeline
            - pkg: github.com/kindgen/kindgen/internal/output
            - pkg: github.com/kindgen/kindgen/internal/cli
    forbidigo:
      analyze-types: true
      forbid:
        - pattern: ^model\.(KindVersion\.)?Resource$
          msg: a writer does not ask where a kind came from; add the fact to model.KindVersion
    errcheck:
      # Nothing is lost when these fail: they close what was only read, or print to the user.
      exclude-functions:
        - (*os.File).Close
        - (*os.Root).Close
        - fmt.Fprint
        - fmt.Fprintf
        - fmt.Fprintln
    revive:
      enable-default-rules: true
      rules:
        - name: dot-imports
          arguments:
            - allowedPackages: [github.com/kindgen/kindgen/internal/testkit]
    staticcheck:
      dot-import-whitelist: [github.com/kindgen/kindgen/internal/testkit]
  exclusions:
    rules:
      - linters: [forbidigo]
        path-except: internal/emit/
      - linters: [forbidigo]
        path: _test\.go
formatters:
  enable:
    - gofmt
