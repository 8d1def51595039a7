import { render } from "preact";
import { App } from "./app.js";
import { restoreTheme } from "./ui/theme-button.js";

// A browser would leave the page to show a file that is dropped where no view takes it.
for (const type of ["dragover", "drop"] as const) {
  addEventListener(type, (event) => event.dataTransfer?.types.includes("Files") && event.preventDefault());
}
restoreTheme();
render(<App />, document.body);
