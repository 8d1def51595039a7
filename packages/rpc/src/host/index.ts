// A server as a process: its flags, its start and its shutdown.
export { badSetting, checkNeeds, checkToken } from "./checks.js";
export { type Front, type Host, serve } from "./host.js";
export { runPart, runService } from "./main.js";
export { addSettings, type FlagGroups, type HostOptions, port } from "./settings.js";
