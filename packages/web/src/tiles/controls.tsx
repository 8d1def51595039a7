import type { JSX } from "preact";
import { LABELS } from "../api/option-labels.js";
import { Checkbox, Choice, NumberField } from "../ui/fields.js";
import { TILES_ACROSS, type TileSettings } from "./settings.js";

const ACROSS_OPTIONS = TILES_ACROSS.map((across) => ({ value: across, label: String(across) }));

export function TileControls(props: { settings: TileSettings; onChange(settings: TileSettings): void }): JSX.Element {
  const { isShuffled, across, tileSize, turned } = props.settings;
  const change = (changes: Partial<TileSettings>): void => props.onChange({ ...props.settings, ...changes });
  return (
    <>
      {isShuffled ? (
        <NumberField
          label={LABELS.tile_size}
          min={2}
          max={4096}
          value={tileSize}
          onChange={(tileSize) => change({ tileSize })}
        />
      ) : (
        <Choice
          label="Tiles along the longer side"
          look="strip"
          options={ACROSS_OPTIONS}
          value={across}
          onChange={(across) => change({ across })}
        />
      )}
      <Checkbox label="Tiles are turned" value={turned} onChange={(turned) => change({ turned })} />
      {turned && <p class="hint">Nothing tells which way is up, so the picture may come back turned.</p>}
      <Checkbox
        label="The picture is shuffled already"
        value={isShuffled}
        onChange={(isShuffled) => change({ isShuffled })}
      />
    </>
  );
}
