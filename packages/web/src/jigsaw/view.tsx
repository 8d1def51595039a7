import type { JSX } from "preact";
import { useState } from "preact/hooks";
import { tilePuzzleFor } from "../tiles/puzzle.js";
import { TileRun } from "../tiles/run.js";
import { TileStage } from "../tiles/stage.js";
import { CommandPanel } from "../ui/command-panel.js";
import { Checkbox, SeedField } from "../ui/fields.js";
import { Sidebar } from "../ui/panels.js";
import { prefersMotion } from "../ui/use-frames.js";
import { useJob } from "../ui/use-job.js";
import { useSettled } from "../ui/use-settled.js";
import { callFor } from "./call.js";
import { CutControls, SourceControls } from "./controls.js";
import { readPhoto } from "./photo.js";
import { Run } from "./run.js";
import { FIRST_SETTINGS, type Settings, tiledPhoto } from "./settings.js";
import { Stage } from "./stage.js";
import { useFileDrop } from "./use-file-drop.js";

export function JigsawView({ visible }: { visible: boolean }): JSX.Element {
  const [settings, setSettings] = useState(FIRST_SETTINGS);
  const [slowMotion, setSlowMotion] = useState(prefersMotion);
  const [run, setRun] = useState<Run | TileRun>();
  const job = useJob();
  const change = (changes: Partial<Settings>): void => setSettings((before) => ({ ...before, ...changes }));

  const solving = useSettled(settings, () =>
    job.start(async (signal) => {
      setRun(undefined);
      const photo = tiledPhoto(settings);
      const next = photo
        ? new TileRun(await tilePuzzleFor(photo, settings.tiles, settings.seed, signal), settings.seed)
        : new Run(await callFor(settings));
      signal.throwIfAborted();
      setRun(next);
      await next.follow(signal);
    }),
  );

  function open(file: File): void {
    solving.forget();
    setRun(undefined);
    job.start(async (signal) => {
      const photo = await readPhoto(file);
      signal.throwIfAborted();
      const { name } = file;
      // What was said about the file before does not hold for this one.
      change({
        source: photo ? { kind: "photo", name, photo } : { kind: "file", name, file },
        fileSize: "",
        anyFirstPiece: false,
        damaged: false,
      });
    });
  }
  const hovering = useFileDrop(visible, open);

  return (
    <>
      <Sidebar
        title="Jigsaw"
        lead="Shuffled pieces go in, and placements stream back."
        job={job}
        onSolve={solving.actNow}
      >
        <SourceControls settings={settings} onChange={change} onFile={open} />
        <CutControls settings={settings} onChange={change} />
        <SeedField value={settings.seed} onChange={(seed) => change({ seed })} />
        <Checkbox label="Slow motion for quick puzzles" value={slowMotion} onChange={setSlowMotion} />
      </Sidebar>
      {run instanceof TileRun ? (
        <TileStage run={run} job={job} slowMotion={slowMotion} />
      ) : (
        <Stage run={run} job={job} slowMotion={slowMotion} />
      )}
      <CommandPanel commands={run ? [run instanceof TileRun ? run.command : run.call.command] : []} />
      {hovering && <div class="drop-veil">Drop to solve</div>}
    </>
  );
}
