import { run } from "../program.js";
import { addCommands } from "../serve/commands.js";

void run({ serve: addCommands });
