#!/usr/bin/env node
import { GROUPS } from "./groups.js";

const [first, second] = process.argv.slice(2);
const group = first === "help" ? second : first;
require(`./cli-${Object.hasOwn(GROUPS, group) ? group : "help"}.cjs`.toString());
