import type { JSX } from "preact";
import { LABELS } from "../api/option-labels.js";
import { Editor } from "../ui/editor.js";
import { Choice, NumberField, SeedField, Select, TextField } from "../ui/fields.js";
import { ALGORITHMS, type Kind, type Settings } from "./settings.js";

interface Props {
  settings: Settings;
  onChange(changes: Partial<Settings>): void;
}

export const KINDS: { value: Kind; label: string }[] = [
  { value: "magic", label: "Magic square" },
  { value: "queens", label: "Queens" },
  { value: "sudoku", label: "Sudoku" },
  { value: "coloring", label: "Colouring" },
  { value: "model", label: "Your model" },
];

const GRAPHS: { value: Settings["graph"]; label: string }[] = [
  { value: "map", label: "A map" },
  { value: "dimacs", label: "DIMACS text" },
];

function ColoringControls({ settings: { graph, regions, dimacs, colors }, onChange }: Props): JSX.Element {
  return (
    <>
      <Choice label="Graph" look="strip" options={GRAPHS} value={graph} onChange={(graph) => onChange({ graph })} />
      {graph === "dimacs" && (
        <Editor label="Edges" rows={5} value={dimacs} onChange={(dimacs) => onChange({ dimacs })} />
      )}
      <div class="row">
        {graph === "map" && (
          <NumberField
            label="Regions"
            min={1}
            max={1000}
            value={regions}
            onChange={(regions) => onChange({ regions })}
          />
        )}
        <NumberField
          label={LABELS.colors}
          min={1}
          max={1000}
          value={colors}
          onChange={(colors) => onChange({ colors })}
        />
      </div>
    </>
  );
}

/** The ranges are what the page can draw. The service takes more. */
export function ProblemControls({ settings, onChange }: Props): JSX.Element {
  const { kind, queens, magicSide, sudoku, boxWidth, symbols, model, data } = settings;
  switch (kind) {
    case "queens":
      return (
        <NumberField
          key={kind}
          label="Number of queens"
          min={1}
          max={1e6}
          value={queens}
          onChange={(queens) => onChange({ queens })}
        />
      );
    case "magic":
      return (
        <NumberField
          key={kind}
          label="Side"
          min={1}
          max={60}
          value={magicSide}
          onChange={(magicSide) => onChange({ magicSide })}
        />
      );
    case "sudoku":
      return (
        <>
          <Editor
            label="Grid, with dots for gaps"
            rows={9}
            value={sudoku}
            onChange={(sudoku) => onChange({ sudoku })}
          />
          <div class="row">
            <TextField
              label={LABELS.box_width}
              placeholder="As drawn"
              pattern="\d{1,4}"
              title="The columns in a box"
              value={boxWidth}
              onChange={(boxWidth) => onChange({ boxWidth })}
            />
            <TextField
              label={LABELS.symbols}
              placeholder="1 to 9, then A"
              pattern="\w+"
              title="The characters that stand for 1, 2, 3 and so on"
              value={symbols}
              onChange={(symbols) => onChange({ symbols })}
            />
          </div>
        </>
      );
    case "coloring":
      return <ColoringControls settings={settings} onChange={onChange} />;
    case "model":
      return (
        <>
          <Editor key={kind} label="Model, in JSON" rows={12} value={model} onChange={(model) => onChange({ model })} />
          <Editor label="Its data, in JSON, if any" rows={4} value={data} onChange={(data) => onChange({ data })} />
        </>
      );
  }
}

export function SearchControls({ settings, onChange }: Props): JSX.Element {
  const [first, second] = settings.algorithms;
  return (
    <>
      <div class="row">
        <Select
          label="First search"
          options={ALGORITHMS}
          value={first}
          onChange={(one) => onChange({ algorithms: [one, second] })}
        />
        <Select
          label="Second search"
          options={ALGORITHMS}
          value={second}
          onChange={(one) => onChange({ algorithms: [first, one] })}
        />
      </div>
      <div class="row">
        <SeedField value={settings.seed} onChange={(seed) => onChange({ seed })} />
        <NumberField
          label={LABELS.time_limit_seconds}
          min={1}
          max={120}
          value={settings.timeLimitSeconds}
          onChange={(timeLimitSeconds) => onChange({ timeLimitSeconds })}
        />
      </div>
    </>
  );
}
