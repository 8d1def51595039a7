import type { JSX } from "preact";
import { Icon } from "./icons.js";

const KEY = "puzzled-theme";

/** A browser that blocks storage throws at any use of it. The theme then lasts until a reload. */
function withStorage(use: (storage: Storage) => void): void {
  try {
    use(localStorage);
  } catch {
    // There is nowhere else to keep it.
  }
}

export function restoreTheme(): void {
  withStorage((storage) => {
    document.documentElement.style.colorScheme = storage.getItem(KEY) ?? "";
  });
}

function switchTheme(): void {
  const { style } = document.documentElement;
  const isDark = style.colorScheme ? style.colorScheme === "dark" : matchMedia("(prefers-color-scheme: dark)").matches;
  style.colorScheme = isDark ? "light" : "dark";
  withStorage((storage) => storage.setItem(KEY, style.colorScheme));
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
