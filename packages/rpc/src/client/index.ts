export type { CallOptions, Client } from "../service/client.js";
export { type Connection, type ConnectOptions, connect } from "./connection.js";
