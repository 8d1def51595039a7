import type { JSX } from "preact";
import { useState } from "preact/hooks";
import { Choice } from "../ui/fields.js";
import { compact, duration, whole } from "../ui/format.js";
import type { Contest } from "./contest.js";
import { countScale, linearScale, type Scale, timeScale } from "./scales.js";
import type { Trace } from "./trace.js";

type Measure = "conflicts" | "cost";
type Reading = [seconds: number, value: number];

const MEASURES: { value: Measure; label: string }[] = [
  { value: "conflicts", label: "Conflicts" },
  { value: "cost", label: "Cost" },
];
const SEEK_STEPS = 100;

function readingsOf({ samples }: Trace, measure: Measure | "costBound"): Reading[] {
  return samples.flatMap((sample): Reading[] =>
    sample[measure] === undefined ? [] : [[sample.seconds, Number(sample[measure])]],
  );
}

function valueScale(measure: Measure, series: Reading[][]): Scale {
  const values = series.flat().map(([, value]) => value);
  if (measure === "conflicts" || values.length === 0) return countScale(Math.max(0, ...values));
  return linearScale(Math.min(...values), Math.max(...values));
}

/** The proved bounds, but for any so far below the costs that plotting them would flatten the rest. */
function boundsOf(trace: Trace, costs: Reading[][]): Reading[] {
  const values = costs.flat().map(([, value]) => value);
  if (values.length === 0) return readingsOf(trace, "costBound");
  const least = Math.min(...values);
  const reach = 2 * Math.max(1, Math.abs(least), Math.max(...values) - least);
  return readingsOf(trace, "costBound").filter(([, value]) => value >= least - reach);
}

/** A best cost or a bound holds until the next, so its line is level in between. */
function inSteps(readings: Reading[]): Reading[] {
  return readings.flatMap((reading, at): Reading[] => [[reading[0], readings[Math.max(0, at - 1)][1]], reading]);
}

function percent(share: number): string {
  return `${100 * share}%`;
}

function Chart({
  contest,
  measure,
  span,
}: {
  contest: Contest;
  measure: Measure;
  span: [number, number];
}): JSX.Element {
  const series = contest.traces.map((trace) => readingsOf(trace, measure));
  const bounds = contest.traces.map((trace) => (measure === "cost" ? boundsOf(trace, series) : []));
  const time = timeScale(...span);
  const scale = valueScale(measure, [...series, ...bounds]);
  const height = (value: number): number => 1 - scale.share(value);
  const now = percent(time.share(contest.moment));
  return (
    <svg role="img" aria-label={`The ${measure} of both searches over time`}>
      {scale.ticks.map((tick) => (
        <g key={tick} class="tick value">
          <line x2="100%" y1={percent(height(tick))} y2={percent(height(tick))} />
          <text x="-8" y={percent(height(tick))}>
            {measure === "cost" && Math.abs(tick) < 1e5 ? whole(tick) : compact(tick)}
          </text>
        </g>
      ))}
      {time.ticks.map((tick) => (
        <text key={`at ${tick}`} class="tick time" x={percent(time.share(tick))} y="100%" dy="18">
          {duration(tick)}
        </text>
      ))}
      <line class="now" x1={now} x2={now} y2="100%" />
      {series.map((readings, lane) => {
        const past = readings.filter(([seconds]) => seconds <= contest.moment);
        const points = (some: Reading[]): string =>
          (measure === "cost" ? inSteps(some) : some)
            .map(([at, value]) => `${time.share(at)},${height(value)}`)
            .join(" ");
        const latest = past.at(-1);
        return (
          <g key={lane} class={`series lane-${lane}`}>
            <svg viewBox="0 0 1 1" preserveAspectRatio="none" aria-hidden="true">
              <polyline class="ahead" points={points(readings)} />
              <polyline points={points(past)} />
              <polyline class="bound" points={points(bounds[lane].filter(([seconds]) => seconds <= contest.moment))} />
            </svg>
            {latest && <circle r="4" cx={percent(time.share(latest[0]))} cy={percent(height(latest[1]))} />}
          </g>
        );
      })}
    </svg>
  );
}

/** Both searches over time. An unseen slider lies over it, so a drag or an arrow key rewinds the boards. */
export function Plot({ contest, onSeek }: { contest: Contest; onSeek(share: number): void }): JSX.Element {
  const [chosen, setChosen] = useState<Measure>();
  const hasCost = contest.traces.some((trace) => trace.optimization);
  const isSolved = contest.traces.some(({ samples }) => samples.at(-1)?.cost !== undefined);
  const measure = hasCost ? (chosen ?? (isSolved ? "cost" : "conflicts")) : "conflicts";
  const { span, moment } = contest;
  return (
    <figure class="plot">
      <figcaption>
        {hasCost ? (
          <Choice label="Plot" look="strip" options={MEASURES} value={measure} onChange={setChosen} />
        ) : (
          <h2>Conflicts over time</h2>
        )}
        <span class="hint">
          {measure === "cost" && "Dashed lines are proved bounds. "}Boards show the best so far. Drag to rewind.
        </span>
      </figcaption>
      <div class="chart">
        {span && (
          <>
            <Chart contest={contest} measure={measure} span={span} />
            <input
              type="range"
              aria-label="Moment shown"
              aria-valuetext={duration(moment)}
              max={SEEK_STEPS}
              value={Math.round(SEEK_STEPS * timeScale(...span).share(moment))}
              onInput={(event) => onSeek(event.currentTarget.valueAsNumber / SEEK_STEPS)}
            />
          </>
        )}
      </div>
    </figure>
  );
}
