import { addCommands } from "../job/commands.js";
import { run } from "../program.js";

void run({ job: addCommands });
