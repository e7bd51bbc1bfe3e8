version: "2"
linters:
  default: standard
  enable:
    - errorlint
    - gochecknoinits
    - misspell
    - nolintlint
    - unconvert
    - usetesting
  settings:
    misspell:
      locale: ""
  exclusions:
    generated: strict
issues:
  max-issues-per-linter: 0
  max-same-issues: 0
