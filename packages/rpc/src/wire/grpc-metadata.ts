import { Metadata as GrpcMetadata } from "@grpc/grpc-js";
import { isEndToEnd, type Metadata } from "./call.js";

export const DETAILS_TRAILER = "grpc-status-details-bin";

/** The entries that mean something beyond this hop. */
export function fromGrpcMetadata(source: GrpcMetadata): Metadata {
  return Object.entries(source.toJSON())
    .flatMap(
      ([name, values]): Metadata =>
        values.map((value) => [name, typeof value === "string" ? value : value.toString("base64")]),
    )
    .filter(isEndToEnd);
}

export function toGrpcMetadata(source: Metadata): GrpcMetadata {
  const metadata = new GrpcMetadata();
  for (const [name, value] of source) metadata.add(name, name.endsWith("-bin") ? Buffer.from(value, "base64") : value);
  return metadata;
}

/** The same memory, as grpc-js wants it. */
export function asBuffer(bytes: Uint8Array): Buffer {
  return Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length);
}
