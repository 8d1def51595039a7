version: v2
modules:
  - path: proto
    name: buf.build/puzzled/puzzled
lint:
  use:
    - STANDARD
    - COMMENTS
breaking:
  use:
    - FILE
