import type { VariableLayout } from "@puzzled/api/csp";
import type { JSX } from "preact";
import { counted } from "../../ui/format.js";
import { Scroller } from "../../ui/scroller.js";

const MAX_VARIABLES = 50;
const MAX_VALUES_EACH = 400;

function Variable({ layout, values }: { layout: VariableLayout; values: Int32Array }): JSX.Element {
  const { name, shape, offset } = layout;
  const count = shape.reduce((product, length) => product * length, 1);
  const shown = Array.from(values.subarray(offset, offset + Math.min(count, MAX_VALUES_EACH)));
  const [least, most] = [Math.min(...shown), Math.max(...shown)];
  return (
    <div>
      <dt>{name + shape.map((length) => `[${length}]`).join("")}</dt>
      <dd
        class={shape.length > 1 ? "rows" : undefined}
        style={{ "--columns": Math.min(shape.at(-1) ?? 1, shown.length) }}
      >
        {shown.map((value, at) => (
          <span key={at} style={{ "--shade": (value - least) / (most - least || 1) }}>
            {value}
          </span>
        ))}
      </dd>
      {count > shown.length && <dd class="hint">and {counted(count - shown.length, "more value")}</dd>}
    </div>
  );
}

/** A model's variables by name, each array in its own shape. */
export function VariablesBoard({
  values,
  variables,
}: {
  values: Int32Array;
  variables: VariableLayout[];
}): JSX.Element {
  return (
    <Scroller>
      <div class="variables">
        <dl>
          {variables.slice(0, MAX_VARIABLES).map((layout) => (
            <Variable key={layout.name} layout={layout} values={values} />
          ))}
        </dl>
        {variables.length > MAX_VARIABLES && (
          <p class="hint">and {counted(variables.length - MAX_VARIABLES, "more variable")}</p>
        )}
      </div>
    </Scroller>
  );
}
