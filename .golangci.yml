version: "2"

run:
  build-tags: [e2e]

linters:
  default: standard
  enable:
    - bodyclose
    - copyloopvar
    - depguard
    - errorlint
    - gocognit
    - gocritic
    - intrange
    - lll
    - misspell
    - modernize
    - nilerr
    - nolintlint
    - revive
    - unconvert
    - unparam
    - usestdlibvars
    - usetesting
    - wastedassign
  settings:
    depguard:
      # The order of docs/architecture.md: each rule keeps a folder from those below it.
      rules:
        testkit:
          files: ["!$test", "!**/internal/testkit/**"]
          deny: [{pkg: github.com/fakelb/fakelb/internal/testkit}]
        app:
          files: ["!$test", "**/internal/{server,pull,dataplane,companion,wafv2,elbv2,elb,script,api,service,store,sandbox,aws,errors,base}/**"]
          deny: [{pkg: github.com/fakelb/fakelb/internal/app}]
        server:
          files: ["!$test", "**/internal/{pull,dataplane,companion,wafv2,elbv2,elb,script,api,service,store,sandbox,aws,errors,base}/**"]
          deny: [{pkg: github.com/fakelb/fakelb/internal/server}]
        pull:
          files: ["!$test", "**/internal/{dataplane,companion,wafv2,elbv2,elb,script,api,service,store,sandbox,aws,errors,base}/**"]
          deny: [{pkg: github.com/fakelb/fakelb/internal/pull}]
        dataplane:
          files: ["!$test", "**/internal/{companion,wafv2,elbv2,elb,script,api,service,store,sandbox,aws,errors,base}/**"]
          deny: [{pkg: github.com/fakelb/fakelb/internal/dataplane}]
        companion:
          files: ["!$test", "**/internal/{wafv2,elbv2,elb,script,api,service,store,sandbox,aws,errors,base}/**"]
          deny: [{pkg: github.com/fakelb/fakelb/internal/companion}]
        wafv2:
          files: ["!$test", "**/internal/{elbv2,elb,script,api,service,store,sandbox,aws,errors,base}/**"]
          deny: [{pkg: github.com/fakelb/fakelb/internal/wafv2}]
        elb: # and elbv2
          files: ["!$test", "**/internal/{elbv2,elb,script,api,service,store,sandbox,aws,errors,base}/**"]
          deny: [{pkg: github.com/fakelb/fakelb/internal/elb}]
        script:
          files: ["!$test", "**/internal/{api,service,store,sandbox,aws,errors,base}/**"]
          deny: [{pkg: github.com/fakelb/fakelb/internal/script}]
        api:
          files: ["!$test", "**/internal/{service,store,sandbox,aws,errors,base}/**"]
          deny: [{pkg: github.com/fakelb/fakelb/internal/api}]
        service:
          files: ["!$test", "**/internal/{store,sandbox,aws,errors,base}/**"]
          deny: [{pkg: github.com/fakelb/fakelb/internal/service}]
        store:
          files: ["!$test", "**/internal/{sandbox,aws,errors,base}/**"]
          deny: [{pkg: github.com/fakelb/fakelb/internal/store}]
        sandbox:
          files: ["!$test", "**/internal/{aws,errors,base}/**"]
          deny: [{pkg: github.com/fakelb/fakelb/internal/sandbox}]
        aws:
          files: ["!$test", "**/internal/{errors,base}/**"]
          deny: [{pkg: github.com/fakelb/fakelb/internal/aws}]
    errcheck:
      # The call remembers a refusal. Only a handler that cannot go on has use for the result.
      exclude-functions: ["(*github.com/fakelb/fakelb/internal/service/call.Context).Refuse"]
    gocognit:
      min-complexity: 30
    lll:
      line-length: 140
    misspell:
      ignore-rules: [specifed] # AWS's spelling, in one of its messages
    nolintlint:
      require-explanation: true
      require-specific: true
  exclusions:
    presets: [std-error-handling]
    rules:
      # Operations are named by AWS (SetIpAddressType), and documented in the SDK.
      - linters: [revive]
        text: "(exported: exported method Service\\.|var-naming: method )"
      # An address cannot be wrapped.
      - linters: [lll]
        source: '"https://[^" ]+"'
      # The layout fixes the name of this package.
      - linters: [revive]
        path: internal/errors/
        text: var-naming

formatters:
  enable: [gofmt, goimports]
  settings:
    goimports:
      local-prefixes: [github.com/fakelb/fakelb]
