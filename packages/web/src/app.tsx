import type { JSX } from "preact";
import { useEffect, useRef, useState } from "preact/hooks";
import { CspView } from "./csp/view.js";
import { JigsawView } from "./jigsaw/view.js";
import { JobsView } from "./jobs/view.js";
import { KnightView } from "./knight/view.js";
import { ServicesView } from "./services/view.js";
import { Icon } from "./ui/icons.js";
import { ThemeButton } from "./ui/theme-button.js";
import { TokenDialog } from "./ui/token-dialog.js";

const VIEWS = [
  { id: "jigsaw", title: "Jigsaw", View: JigsawView },
  { id: "constraints", title: "Constraints", View: CspView },
  { id: "knight", title: "Knight", View: KnightView },
  { id: "jobs", title: "Jobs", View: JobsView },
  { id: "services", title: "Services", View: ServicesView },
] as const;

function viewInAddress(): (typeof VIEWS)[number] {
  return VIEWS.find(({ id }) => location.hash.split("/")[0] === `#${id}`) ?? VIEWS[0];
}

/** A view starts when it is first shown and then stays, so its work goes on behind the others. */
export function App(): JSX.Element {
  const [current, setCurrent] = useState(viewInAddress);
  const visited = useRef(new Set<string>()).current.add(current.id);

  useEffect(() => {
    const follow = (): void => setCurrent(viewInAddress());
    addEventListener("hashchange", follow);
    follow();
    return () => removeEventListener("hashchange", follow);
  }, []);
  useEffect(() => {
    document.title = `${current.title} · puzzled`;
  }, [current]);

  return (
    <>
      <header class="masthead">
        <span class="brand">
          <img src="icon.svg" alt="" width="26" height="26" />
          puzzled
        </span>
        <nav aria-label="Views">
          {VIEWS.map(({ id, title }) => (
            <a key={id} href={`#${id}`} aria-current={id === current.id ? "page" : undefined}>
              <Icon name={id} />
              {title}
            </a>
          ))}
        </nav>
        <ThemeButton />
      </header>
      <main>
        {VIEWS.filter(({ id }) => visited.has(id)).map(({ id, title, View }) => (
          <section key={id} class={`view ${id}`} aria-label={title} hidden={id !== current.id}>
            <View visible={id === current.id} />
          </section>
        ))}
      </main>
      <TokenDialog />
    </>
  );
}
