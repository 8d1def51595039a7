import type { ReconstructResponse } from "@puzzled/api/jigsaw";
import { puzzleIn } from "@puzzled/api/job-input";
import { FileKind, State } from "@puzzled/api/jobs";
import type { JSX } from "preact";
import { useEffect, useState } from "preact/hooks";
import { Run } from "../jigsaw/run.js";
import { Stage } from "../jigsaw/stage.js";
import { prefersMotion } from "../ui/use-frames.js";
import { useJob } from "../ui/use-job.js";
import { eventsOf, fileOf, inputOf } from "./calls.js";

/** A jigsaw job's picture, live or from its start again. */
export function JigsawReplay({ id }: { id: string }): JSX.Element {
  const [run, setRun] = useState<Run>();
  const work = useJob();
  useEffect(() => {
    work.start((signal) => {
      async function* events(): AsyncGenerator<ReconstructResponse> {
        for await (const { event } of eventsOf(id, signal)) {
          if (event.case === "jigsaw") yield event.value;
          if (event.case !== "change") continue;
          next.waiting = event.value.state === State.QUEUED;
          if (event.value.error) throw new Error(event.value.error.message);
          if (event.value.state === State.CANCELLED) work.cancel();
        }
      }
      let input: ReturnType<typeof inputOf> | undefined;
      const puzzle = async (): Promise<ReturnType<typeof puzzleIn>> => {
        input ??= inputOf(id);
        return puzzleIn(await input);
      };
      const storedPlacements = async (saving: AbortSignal): Promise<BlobPart> =>
        (await fileOf(id, FileKind.PLACEMENTS, saving)).bytes;
      const next: Run = new Run({ command: { text: "" }, events, puzzle, storedPlacements });
      setRun(next);
      return next.follow(signal);
    });
    return work.cancel;
  }, [id]);
  return <Stage run={run} job={work} slowMotion={prefersMotion()} />;
}
