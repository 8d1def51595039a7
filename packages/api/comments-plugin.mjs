// A protoc plugin that writes the contract's comments to comments.ts, since generated descriptors leave them out.
import { buffer } from "node:stream/consumers";
import { create, fromBinary, toBinary } from "@bufbuild/protobuf";
import {
  CodeGeneratorRequestSchema,
  CodeGeneratorResponse_Feature,
  CodeGeneratorResponseSchema,
} from "@bufbuild/protobuf/wkt";

const { protoFile } = fromBinary(CodeGeneratorRequestSchema, await buffer(process.stdin));
const entries = protoFile
  .filter(({ name }) => name.startsWith("puzzled/"))
  .map(({ name, sourceCodeInfo }) => [
    name,
    sourceCodeInfo.location.flatMap(({ path, span, leadingComments }) =>
      leadingComments ? [{ path, span, leadingComments }] : [],
    ),
  ]);
const content = `/** By file, the locations that have a comment, as in a descriptor's SourceCodeInfo. */
export const COMMENTS: Partial<Record<string, { path: number[]; span: number[]; leadingComments: string }[]>> =
  JSON.parse(${JSON.stringify(JSON.stringify(Object.fromEntries(entries)))});
`;
const response = create(CodeGeneratorResponseSchema, {
  supportedFeatures: BigInt(CodeGeneratorResponse_Feature.PROTO3_OPTIONAL),
  file: entries.length > 0 ? [{ name: "comments.ts", content }] : [],
});
process.stdout.write(toBinary(CodeGeneratorResponseSchema, response));
