// A bare grpc-js server that sends each request's bytes back, at the path in its argument. It prints its port.
import { Server, ServerCredentials } from "@grpc/grpc-js";

/** @param {Buffer} bytes */
const same = (bytes) => bytes;
/** @type {import("@grpc/grpc-js").handleUnaryCall<Buffer, Buffer>} */
const echo = (call, reply) => reply(null, call.request);

const server = new Server();
server.register(process.argv[2], echo, same, same, "unary");
server.bindAsync("127.0.0.1:0", ServerCredentials.createInsecure(), (_, port) => console.log(String(port)));
