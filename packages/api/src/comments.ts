// The comments of the contract, for reflection and the OpenAPI description.
import type { DescEnum, DescField, DescMessage, DescMethod, DescService } from "@bufbuild/protobuf";
import { COMMENTS } from "./gen/comments.js";

export { COMMENTS };

type Commented = DescService | DescMethod | DescMessage | DescField | DescEnum;

/** The numbers that descriptor.proto gives to the lists of a file, a message and a service. */
const FILE = { messageType: 4, enumType: 5, service: 6 };
const MESSAGE = { field: 2, nestedType: 3, enumType: 4 };
const SERVICE = { method: 2 };

function sourcePath(desc: Commented): number[] {
  switch (desc.kind) {
    case "service":
      return [FILE.service, desc.file.proto.service.indexOf(desc.proto)];
    case "rpc":
      return [...sourcePath(desc.parent), SERVICE.method, desc.parent.proto.method.indexOf(desc.proto)];
    case "field":
      return [...sourcePath(desc.parent), MESSAGE.field, desc.parent.proto.field.indexOf(desc.proto)];
    case "message":
      return desc.parent
        ? [...sourcePath(desc.parent), MESSAGE.nestedType, desc.parent.proto.nestedType.indexOf(desc.proto)]
        : [FILE.messageType, desc.file.proto.messageType.indexOf(desc.proto)];
    case "enum":
      return desc.parent
        ? [...sourcePath(desc.parent), MESSAGE.enumType, desc.parent.proto.enumType.indexOf(desc.proto)]
        : [FILE.enumType, desc.file.proto.enumType.indexOf(desc.proto)];
  }
}

/** The comment above an element of the contract, on one line. */
export function commentOf(desc: Commented): string | undefined {
  const { file } = desc.kind === "rpc" || desc.kind === "field" ? desc.parent : desc;
  const wanted = sourcePath(desc).join();
  const location = COMMENTS[file.proto.name]?.find(({ path }) => path.join() === wanted);
  return location?.leadingComments.trim().replace(/\s+/g, " ");
}
