version: 2
project_name: kconv
builds:
  - main: ./cmd/kconv
    env: [CGO_ENABLED=0]
    goos: [linux, darwin, windows]
    goarch: [amd64, arm64]
    flags: [-trimpath]
    ldflags: ["-s -w -X github.com/kconv/kconv/internal/cli.stampedVersion=v{{ .Version }}"]
    mod_timestamp: "{{ .CommitTimestamp }}"
archives:
  - formats: [tar.gz]
    format_overrides:
      - goos: windows
        formats: [zip]
    files: [README.md, CHANGELOG.md, docs/*]
checksum:
  name_template: checksums.txt
dockers_v2:
  # IMAGE names the repository to push to.
  - images: ['{{ envOrDefault "IMAGE" "kconv" }}']
    tags: ["v{{ .Version }}"]
    platforms: [linux/amd64, linux/arm64]
changelog:
  disable: true
