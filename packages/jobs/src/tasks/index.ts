import { Kind } from "@puzzled/api/jobs";
import { batchTask } from "./batch.js";
import { countTask, explanationTask, listingTask } from "./complete.js";
import { flatZincTask } from "./flatzinc.js";
import { jigsawTask } from "./jigsaw.js";
import { raceTask, searchTask } from "./search.js";
import type { Task } from "./task.js";
import { tilesTask } from "./tiles.js";

export const TASKS: Partial<Record<Kind, Task>> = {
  [Kind.JIGSAW]: jigsawTask,
  [Kind.TILES]: tilesTask,
  [Kind.CSP]: searchTask,
  [Kind.FLAT_ZINC]: flatZincTask,
  [Kind.RACE]: raceTask,
  [Kind.BATCH]: batchTask,
  [Kind.COUNT]: countTask,
  [Kind.LISTING]: listingTask,
  [Kind.EXPLANATION]: explanationTask,
};
