version: 2
project_name: fakelb

builds:
  - main: ./cmd/fakelb
    env: [CGO_ENABLED=0]
    goos: [linux, darwin, windows]
    goarch: [amd64, arm64]
    flags: [-trimpath]
    ldflags: ["-s -w -X github.com/fakelb/fakelb/internal/base/version.stamped=v{{ .Version }}"]
    mod_timestamp: "{{ .CommitTimestamp }}"

archives:
  - formats: [tar.gz]
    format_overrides:
      - {goos: windows, formats: [zip]}
    wrap_in_directory: true
    files:
      - README*
      - CHANGELOG.md
      - CONTRIBUTING.md
      - LICENSE*
      - docs/*
      - examples/*/*.{tf,py}
      - fixtures/*.yaml
      - fixtures/faults/*.yaml

checksum:
  name_template: checksums.txt

# Build the archives and upload nothing.
release:
  disable: true
