version: "2"
run:
  # Tests lint the code that they generate while this repository is being linted.
  allow-parallel-runners: true
linters:
  default: standard
  enable:
    - copyloopvar
    - errorlint
    - gocritic
    - intrange
    - misspell
    - nilerr
    - revive
    - unconvert
    - unparam
  settings:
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
formatters:
  enable:
    - gofmt
