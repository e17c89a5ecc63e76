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
    # What the manual links to or runs. The examples go by kind of file, so that no state from a trial run is packed.
    files:
      - README*
      - CHANGELOG.md
      - CONTRIBUTING.md
      - LICENSE*
      - docs/*
      - conformance/README.md
      - conformance/resources.yaml
      - examples/*/*.{tf,py,md,yaml,yml,Dockerfile}
      - examples/provider-bugs/*/{README.md,main.tf,reproduce.sh}
      - examples/provider-test/*_test.go
      - examples/provider-test/testdata/*.yaml
      - fixtures/*.yaml
      - fixtures/faults/*.yaml
      - scripts/clients.sh

checksum:
  name_template: checksums.txt

# Build the archives and upload nothing.
release:
  disable: true
