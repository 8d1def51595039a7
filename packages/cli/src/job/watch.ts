import { create } from "@bufbuild/protobuf";
import { puzzleIn } from "@puzzled/api/job-input";
import { type Input, type JobService, Kind, SubmitRequestSchema } from "@puzzled/api/jobs";
import { type Client, single } from "@puzzled/rpc/service";
import { InputError, PuzzledError } from "@puzzled/runtime";
import { showConflict, showCount, showListing } from "../csp/complete.js";
import { showFlatZinc } from "../csp/minizinc-solver.js";
import { checkPicture } from "../csp/options.js";
import { followRace } from "../csp/race.js";
import { followSearch, showSolution } from "../csp/solve.js";
import { showBatch } from "../gateway/batch.js";
import { checkOutputs, isDrawing, showReconstruction } from "../jigsaw/solve.js";
import { checkTileOutputs, showTileEvents } from "../jigsaw/tiles/solve.js";
import { type CommonOptions, noAnswer } from "../shared/index.js";
import { JOB_CANCELLED, responsesOf } from "./events.js";
import { downloadInput } from "./input.js";
import { FIRST_CALL_SECONDS, reconnecting } from "./reconnect.js";

type Jobs = Client<typeof JobService>;

export interface WatchOptions extends CommonOptions {
  out?: string;
  placements?: string;
}

/** A board or a drawing needs the problem as well as the answer. */
function inputOf(jobs: Jobs, id: string): Promise<Input> {
  return reconnecting(() => downloadInput(jobs, id));
}

function refuse(options: WatchOptions, ...flags: ("out" | "placements")[]): void {
  const given = flags.find((flag) => options[flag] !== undefined);
  if (given) throw new InputError("USAGE", `this kind of job has nothing for --${given} to write`);
}

async function watchSearch(jobs: Jobs, id: string, options: WatchOptions): Promise<void> {
  refuse(options, "placements");
  checkPicture(options);
  const { task } = (await inputOf(jobs, id)).request ?? create(SubmitRequestSchema);
  if (task.case !== "csp" && task.case !== "race") return;
  await showSolution(task.value.problem ?? {}, options, (assembly) =>
    task.case === "race"
      ? followRace(responsesOf(jobs, id, "race"), assembly)
      : followSearch(responsesOf(jobs, id, "csp"), assembly),
  );
}

async function show(jobs: Jobs, id: string, options: WatchOptions): Promise<void> {
  const { job } = await reconnecting(() => jobs.get({ id }), FIRST_CALL_SECONDS);
  if (job && ![Kind.JIGSAW, Kind.TILES, Kind.CSP, Kind.RACE].includes(job.kind)) refuse(options, "out", "placements");
  switch (job?.kind) {
    case Kind.JIGSAW: {
      checkOutputs(options);
      const puzzle = isDrawing(options) ? puzzleIn(await inputOf(jobs, id)) : undefined;
      return showReconstruction(responsesOf(jobs, id, "jigsaw"), puzzle, options);
    }
    case Kind.TILES:
      checkTileOutputs(options);
      return showTileEvents(responsesOf(jobs, id, "tiles"), options);
    case Kind.CSP:
    case Kind.RACE:
      return watchSearch(jobs, id, options);
    case Kind.FLAT_ZINC:
      return void (await showFlatZinc(responsesOf(jobs, id, "flatZinc")));
    case Kind.BATCH:
      return showBatch(responsesOf(jobs, id, "batch"));
    case Kind.COUNT:
      return showCount(await single(responsesOf(jobs, id, "count")), options);
    case Kind.LISTING: {
      const task = (await inputOf(jobs, id)).request?.task;
      const problem = task?.case === "listing" ? task.value.problem : undefined;
      return showListing(problem ?? {}, responsesOf(jobs, id, "listing"), options);
    }
    case Kind.EXPLANATION:
      return showConflict(await single(responsesOf(jobs, id, "explanation")), options);
    default:
      throw new PuzzledError("UNIMPLEMENTED", "UNKNOWN_KIND", "this command is too old for that kind of job");
  }
}

/** Gives a job's events to the code that shows the direct call, so the two cannot differ. */
export async function watch(jobs: Jobs, id: string, options: WatchOptions): Promise<void> {
  try {
    await show(jobs, id, options);
  } catch (error) {
    if (error !== JOB_CANCELLED) throw error;
    noAnswer(JOB_CANCELLED.message);
  }
}
