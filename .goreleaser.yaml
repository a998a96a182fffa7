# Try it with: goreleaser release --snapshot --clean
version: 2
project_name: tiercel

builds:
  - main: ./cmd/tiercel
    env: [CGO_ENABLED=0]
    goos: [linux, darwin, windows]
    goarch: [amd64, arm64]
    # --version shows the tag that Go records, just as after go install.
    flags: [-trimpath, -buildvcs=true]
    ldflags: [-s -w]
    mod_timestamp: "{{ .CommitTimestamp }}"

archives:
  - formats: [tar.gz]
    format_overrides:
      - goos: windows
        formats: [zip]
    wrap_in_directory: true
    files:
      - README.md
      - CHANGELOG.md
      - CONTRIBUTING.md
      - LICENSE*
      - docs
      - configs

checksum:
  name_template: checksums.txt
