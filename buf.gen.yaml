version: v2
plugins:
  - local: protoc-gen-es
    out: packages/api/src/gen
    opt:
      - target=ts
      - import_extension=js
  - local: [node, packages/api/comments-plugin.mjs]
    out: packages/api/src/gen
    strategy: all
