import { addCommands } from "../knight/commands.js";
import { run } from "../program.js";

void run({ knight: addCommands });
