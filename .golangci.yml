version: "2"
linters:
  default: standard
  enable: [bodyclose, copyloopvar, errorlint, forbidigo, gocritic, intrange, misspell, nilerr, nolintlint, revive, rowserrcheck, unconvert, unparam, usestdlibvars]
  settings:
    misspell:
      locale: ""
    forbidigo:
      analyze-types: true
      forbid:
        - pattern: '\.(Render|RenderSnippet|RenderContent|JSONNotEscaped|FuncOpts|FuncStripCommentsOpts)$'
          pkg: go-echarts
          msg: go-echarts' renderer lets users' text run as script; send JSON() instead
  exclusions:
    generated: lax
    presets: [std-error-handling]
    rules:
      # The websocket module is deprecated in name only, and is confined to these files.
      - path: (^|/)(socket|[a-z_]*_test)\.go$
        text: "SA1019.*websocket"
formatters:
  enable: [gofmt]
issues:
  max-issues-per-linter: 0
  max-same-issues: 0
