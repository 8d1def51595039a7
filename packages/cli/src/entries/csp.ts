import { addCommands } from "../csp/commands.js";
import { run } from "../program.js";

void run({ csp: addCommands });
