/** Labelled form controls. Each is a native element, so the keyboard and screen readers know it already. */
import type { JSX } from "preact";
import { useId, useState } from "preact/hooks";
import { LABELS } from "../api/option-labels.js";
import { whole } from "./format.js";

interface FieldProps<T> {
  label: string;
  value: T;
  onChange(value: T): void;
}

export interface Option<T> {
  value: T;
  label: string;
  detail?: string;
}

interface OptionsProps<T> extends FieldProps<T> {
  options: readonly Option<T>[];
}

/** Radio buttons, drawn as one strip or as a list of cards. A click on the chosen one chooses it again. */
export function Choice<T>(props: OptionsProps<T> & { look: "strip" | "cards" }): JSX.Element {
  const name = useId();
  return (
    <fieldset class="field">
      <legend>{props.label}</legend>
      <div class={`choice ${props.look}`}>
        {props.options.map(({ value, label, detail }) => (
          <label key={label}>
            <input type="radio" name={name} checked={value === props.value} onClick={() => props.onChange(value)} />
            <span>{label}</span>
            {detail && <small>{detail}</small>}
          </label>
        ))}
      </div>
    </fieldset>
  );
}

export function Select<T>({ label, value, options, onChange }: OptionsProps<T>): JSX.Element {
  const id = useId();
  return (
    <div class="field">
      <label for={id}>{label}</label>
      <select id={id} onChange={(event) => onChange(options[event.currentTarget.selectedIndex].value)}>
        {options.map((option) => (
          <option key={option.label} selected={option.value === value}>
            {option.label}
          </option>
        ))}
      </select>
    </div>
  );
}

/** Reports only whole numbers within its range, and says so while it holds anything else. */
export function NumberField(props: FieldProps<number> & { min: number; max: number }): JSX.Element {
  const { label, value, min, max, onChange } = props;
  const id = useId();
  const [typed, setTyped] = useState({ text: String(value), standsFor: value, valid: true });
  const { text, valid } = typed.standsFor === value ? typed : { text: String(value), valid: true };
  function onInput({ currentTarget: input }: { currentTarget: HTMLInputElement }): void {
    const { valid } = input.validity;
    setTyped({ text: input.value, standsFor: valid ? input.valueAsNumber : value, valid });
    if (valid) onChange(input.valueAsNumber);
  }
  return (
    <div class="field">
      <label for={id}>{label}</label>
      <input id={id} type="number" required min={min} max={max} value={text} aria-invalid={!valid} onInput={onInput} />
      {!valid && (
        <small class="invalid" role="alert">
          A whole number from {whole(min)} to {whole(max)}
        </small>
      )}
    </div>
  );
}

/** One line of text that may be left empty. It is reported whenever it matches `pattern`. */
export function TextField(
  props: FieldProps<string> & { placeholder: string; pattern: string; title: string },
): JSX.Element {
  const { label, value, onChange, ...hints } = props;
  return (
    <label class="field">
      <span>{label}</span>
      <input
        type="text"
        {...hints}
        defaultValue={value}
        onInput={({ currentTarget: input }) => input.validity.valid && onChange(input.value)}
      />
    </label>
  );
}

/** Picks one of `stops` positions, from 0. `meaning` says what the present one stands for. */
export function Slider(props: FieldProps<number> & { stops: number; meaning: string }): JSX.Element {
  const id = useId();
  return (
    <div class="field">
      <label for={id}>{props.label}</label>
      <input
        id={id}
        type="range"
        min={0}
        max={props.stops - 1}
        value={props.value}
        aria-valuetext={props.meaning}
        onInput={(event) => props.onChange(event.currentTarget.valueAsNumber)}
      />
      <small class="hint">{props.meaning}</small>
    </div>
  );
}

export function Checkbox({ label, value, onChange }: FieldProps<boolean>): JSX.Element {
  return (
    <label class="checkbox">
      <input type="checkbox" checked={value} onChange={(event) => onChange(event.currentTarget.checked)} />
      {label}
    </label>
  );
}

export function SeedField(props: Omit<FieldProps<number>, "label">): JSX.Element {
  return <NumberField label={LABELS.seed} min={0} max={2 ** 32 - 1} {...props} />;
}
