import {
  clone,
  create,
  createFileRegistry,
  createRegistry,
  type DescFile,
  type DescService,
  type MessageInitShape,
  toBinary,
} from "@bufbuild/protobuf";
import { FileDescriptorProtoSchema, SourceCodeInfoSchema } from "@bufbuild/protobuf/wkt";
import { COMMENTS } from "@puzzled/api/comments";
import { file_google_rpc_error_details } from "@puzzled/api/gen/google/rpc/error_details";
import { file_google_rpc_status } from "@puzzled/api/gen/google/rpc/status";
import {
  ServerReflection,
  type ServerReflectionRequest,
  type ServerReflectionResponseSchema,
} from "@puzzled/api/gen/grpc/reflection/v1/reflection";
import { quote, STATUS_NAMES } from "@puzzled/runtime";
import { invokerOf } from "../wire/codec.js";
import type { Route } from "./router.js";

type Answer = MessageInitShape<typeof ServerReflectionResponseSchema>["messageResponse"];

/** The older version of the protocol, which differs from v1 in its package's name alone. */
function alphaVersion(): DescService {
  const rename = (text: string): string => text.replaceAll(/(grpc.reflection.)v1/g, "$1v1alpha");
  const proto = structuredClone(ServerReflection.file.proto);
  proto.name = rename(proto.name);
  proto.package = rename(proto.package);
  for (const field of proto.messageType.flatMap((message) => message.field))
    if (field.typeName) field.typeName = rename(field.typeName);
  for (const method of proto.service[0].method) {
    method.inputType = rename(method.inputType);
    method.outputType = rename(method.outputType);
  }
  return createFileRegistry(proto, () => undefined).getService(rename(ServerReflection.typeName)) as DescService;
}

function withImports(file: DescFile): DescFile[] {
  return [...new Set([file, ...file.dependencies.flatMap(withImports)])];
}

function withComments({ proto }: DescFile): Uint8Array {
  const commented = clone(FileDescriptorProtoSchema, proto);
  commented.sourceCodeInfo = create(SourceCodeInfoSchema, { location: COMMENTS[proto.name] });
  return toBinary(FileDescriptorProtoSchema, commented);
}

/** Server reflection, v1 and v1alpha. It also describes the error details, so that tools can print them. */
export function reflectionRoutes(served: DescService[]): Route[] {
  const versions = [ServerReflection, alphaVersion()];
  const services = [...served, ...versions];
  const roots = [...services.map(({ file }) => file), file_google_rpc_status, file_google_rpc_error_details];
  const files = [...new Set(roots.flatMap(withImports))];
  const registry = createRegistry(...files);

  /** A method or a field is found by the type that holds it. */
  function fileWith(symbol: string): DescFile | undefined {
    return (registry.get(symbol) ?? registry.get(symbol.slice(0, symbol.lastIndexOf("."))))?.file;
  }

  function notFound(name: string): Answer {
    return {
      case: "errorResponse",
      value: { errorCode: STATUS_NAMES.indexOf("NOT_FOUND"), errorMessage: `not found: ${quote(name)}` },
    };
  }

  function describe(file: DescFile | undefined, name: string): Answer {
    if (!file) return notFound(name);
    const fileDescriptorProto = withImports(file).map(withComments);
    return { case: "fileDescriptorResponse", value: { fileDescriptorProto } };
  }

  function answer({ messageRequest: question }: ServerReflectionRequest): Answer {
    switch (question.case) {
      case "listServices":
        return {
          case: "listServicesResponse",
          value: { service: services.map(({ typeName }) => ({ name: typeName })) },
        };
      case "fileByFilename":
        return describe(
          files.find(({ proto }) => proto.name === question.value),
          question.value,
        );
      case "fileContainingSymbol":
        return describe(fileWith(question.value), question.value);
      case "allExtensionNumbersOfType":
        if (!registry.getMessage(question.value)) return notFound(question.value);
        return { case: "allExtensionNumbersResponse", value: { baseTypeName: question.value } };
      default:
        return notFound("extension");
    }
  }

  const invoke = invokerOf<typeof ServerReflection>({
    async *serverReflectionInfo(requests) {
      for await (const request of requests)
        yield { validHost: request.host, originalRequest: request, messageResponse: answer(request) };
    },
  });
  const method = ServerReflection.method.serverReflectionInfo;
  return versions.map((service) => ({ service, invoke: (call) => invoke({ ...call, method }), access: "token" }));
}
