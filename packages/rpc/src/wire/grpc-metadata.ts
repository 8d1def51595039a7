import { Metadata as GrpcMetadata } from "@grpc/grpc-js";
import { isHopByHop, type Metadata } from "./call.js";

export const DETAILS_TRAILER = "grpc-status-details-bin";

/** The end-to-end entries of gRPC metadata, without those that belong to one connection. */
export function fromGrpcMetadata(source: GrpcMetadata): Metadata {
  const entries: Metadata = [];
  const all = source.toHttp2Headers();
  for (const name in all) {
    if (isHopByHop(name)) continue;
    // grpc-js has checked each name and value, and gives binary ones in base64.
    for (const value of Array.isArray(all[name]) ? all[name] : [all[name]]) entries.push([name, String(value)]);
  }
  return entries;
}

export function toGrpcMetadata(source: Metadata): GrpcMetadata {
  const metadata = new GrpcMetadata();
  for (const [name, value] of source) metadata.add(name, name.endsWith("-bin") ? Buffer.from(value, "base64") : value);
  return metadata;
}

/** V8 keeps an array of up to this many bytes on its heap, and asking for its `buffer` costs more than a copy. */
const ON_HEAP_BYTES = 64;

/** The bytes as a Buffer, since grpc-js does not take a Uint8Array. Unless they are few, it shares their memory. */
export function asBuffer(bytes: Uint8Array): Buffer {
  if (bytes.length <= ON_HEAP_BYTES) return Buffer.from(bytes);
  return Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length);
}
