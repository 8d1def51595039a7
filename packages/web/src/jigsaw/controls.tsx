import type { JSX } from "preact";
import { LABELS } from "../api/option-labels.js";
import { TileControls } from "../tiles/controls.js";
import { Checkbox, Choice, Slider, TextField } from "../ui/fields.js";
import { Icon } from "../ui/icons.js";
import { describeRepetition, PHOTO_SIDES, REPETITION_STOPS, SAMPLES, type Settings, tiledPhoto } from "./settings.js";

interface Props {
  settings: Settings;
  onChange(changes: Partial<Settings>): void;
}

const SAMPLE_OPTIONS = SAMPLES.map((sample) => ({
  value: sample,
  label: sample.name,
  detail: `${sample.width} × ${sample.height}`,
}));
const CUT_OPTIONS = [
  { value: "tiles", label: "Colour tiles" },
  { value: "contours", label: "Contour pieces" },
] as const;
const SIDE_OPTIONS = PHOTO_SIDES.map((side) => ({ value: side, label: String(side) }));

export function SourceControls({ settings, onChange, onFile }: Props & { onFile(file: File): void }): JSX.Element {
  const { source } = settings;
  function onPick({ currentTarget: input }: { currentTarget: HTMLInputElement }): void {
    const file = input.files?.[0];
    // Otherwise the same file could not be picked again after an edit.
    input.value = "";
    if (file) onFile(file);
  }
  return (
    <>
      <Choice
        label="Sample"
        look="cards"
        options={SAMPLE_OPTIONS}
        value={source.kind === "sample" ? source : undefined}
        onChange={(sample) => sample && onChange({ source: sample, repetition: sample.repetition })}
      />
      <label class={source.kind === "sample" ? "dropzone" : "dropzone chosen"}>
        <input type="file" aria-label="Puzzle file or photograph" onChange={onPick} />
        <Icon name="upload" />
        <span>{source.kind === "sample" ? "Drop a photograph or a puzzle file" : source.name}</span>
        <small>{source.kind === "sample" ? "or browse for one" : "Drop or browse for another"}</small>
      </label>
      {source.kind === "photo" && source.photo.scalable && (
        <Choice
          label="Cut into"
          look="strip"
          options={CUT_OPTIONS}
          value={settings.photoCut}
          onChange={(photoCut) => onChange({ photoCut })}
        />
      )}
    </>
  );
}

/** How a picture is cut, or else how a file is read. */
export function CutControls({ settings, onChange }: Props): JSX.Element {
  const { source, photoSide, repetition } = settings;
  if (source.kind === "file") return <FileControls settings={settings} onChange={onChange} />;
  if (tiledPhoto(settings)) return <TileControls settings={settings.tiles} onChange={(tiles) => onChange({ tiles })} />;
  const size = source.kind === "photo" ? source.photo.sizeAt(photoSide) : source;
  return (
    <>
      {source.kind === "photo" && <p class="hint">A piece holds one shade of grey, so colours turn to grey.</p>}
      {source.kind === "photo" && source.photo.scalable && (
        <Choice
          label="Pieces along the longer side"
          look="strip"
          options={SIDE_OPTIONS}
          value={photoSide}
          onChange={(photoSide) => onChange({ photoSide })}
        />
      )}
      <DamageSwitch settings={settings} onChange={onChange} />
      {settings.damaged ? (
        <p class="hint">One piece in twenty is lost, as many strays are added, and one side in twenty is misread.</p>
      ) : (
        <Slider
          label="How often codes repeat"
          stops={REPETITION_STOPS}
          value={repetition}
          meaning={describeRepetition(size, repetition)}
          onChange={(repetition) => onChange({ repetition })}
        />
      )}
    </>
  );
}

function DamageSwitch({ settings, onChange }: Props): JSX.Element {
  return <Checkbox label={LABELS.damaged} value={settings.damaged} onChange={(damaged) => onChange({ damaged })} />;
}

function FileControls({ settings, onChange }: Props): JSX.Element {
  return (
    <>
      <TextField
        key={settings.source}
        label={LABELS.size}
        placeholder="12x6"
        pattern="\s*\d+\s*[x×X ]\s*\d+\s*"
        title="Width and height, such as 12x6"
        value={settings.fileSize}
        onChange={(fileSize) => onChange({ fileSize })}
      />
      <Checkbox
        label={LABELS.any_first_piece}
        value={settings.anyFirstPiece}
        onChange={(anyFirstPiece) => onChange({ anyFirstPiece })}
      />
      <DamageSwitch settings={settings} onChange={onChange} />
    </>
  );
}
