import { addCommands } from "../jigsaw/commands.js";
import { run } from "../program.js";

void run({ jigsaw: addCommands });
