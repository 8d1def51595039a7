import { run } from "../program.js";

void run({});
