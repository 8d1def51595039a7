import { addCommands } from "../gateway/commands.js";
import { run } from "../program.js";

void run({ gateway: addCommands });
