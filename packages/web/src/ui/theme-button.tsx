import type { JSX } from "preact";
import { Icon } from "./icons.js";

function switchTheme(): void {
  const { style } = document.documentElement;
  const isDark = style.colorScheme ? style.colorScheme === "dark" : matchMedia("(prefers-color-scheme: dark)").matches;
  style.colorScheme = isDark ? "light" : "dark";
}

/** The page follows the system's theme until this is pressed. */
export function ThemeButton(): JSX.Element {
  const label = "Switch between light and dark";
  return (
    <button type="button" class="quiet theme" aria-label={label} title={label} onClick={switchTheme}>
      <Icon name="theme" />
    </button>
  );
}
