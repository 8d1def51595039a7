import type { JSX } from "preact";
import { useState } from "preact/hooks";
import { CommandPanel } from "../ui/command-panel.js";
import { Checkbox, Choice } from "../ui/fields.js";
import { Sidebar } from "../ui/panels.js";
import { prefersMotion } from "../ui/use-frames.js";
import { useJob } from "../ui/use-job.js";
import { useSettled } from "../ui/use-settled.js";
import { Contest } from "./contest.js";
import { KINDS, ProblemControls, SearchControls } from "./controls.js";
import { pose } from "./problem.js";
import { readProblem } from "./reading.js";
import { FIRST_SETTINGS, type Settings } from "./settings.js";
import { Stage } from "./stage.js";

export function CspView(): JSX.Element {
  const [settings, setSettings] = useState(FIRST_SETTINGS);
  const [slowMotion, setSlowMotion] = useState(prefersMotion);
  const [contest, setContest] = useState<Contest>();
  const [reading] = useState({ waiting: false });
  const job = useJob();
  const change = (changes: Partial<Settings>): void => setSettings((before) => ({ ...before, ...changes }));

  // A choice starts the searches at once. What is typed waits for Solve.
  const choices = [settings.kind, settings.graph, ...settings.algorithms].join();
  const solving = useSettled(choices, () =>
    job.start(async (signal) => {
      setContest(undefined);
      const posed = await pose(settings, (problem) => readProblem(problem, reading, signal));
      signal.throwIfAborted();
      const next = new Contest(settings, posed);
      setContest(next);
      await next.follow(signal);
    }),
  );

  return (
    <>
      <Sidebar title="Constraints" lead="Two searches, side by side on one problem." job={job} onSolve={solving.actNow}>
        <Choice
          label="Problem"
          look="cards"
          options={KINDS}
          value={settings.kind}
          onChange={(kind) => change({ kind })}
        />
        <ProblemControls settings={settings} onChange={change} />
        <SearchControls settings={settings} onChange={change} />
        <Checkbox label="Slow motion for quick searches" value={slowMotion} onChange={setSlowMotion} />
      </Sidebar>
      <Stage contest={contest} reading={reading} job={job} slowMotion={slowMotion} />
      <CommandPanel commands={contest?.commands ?? []} />
    </>
  );
}
