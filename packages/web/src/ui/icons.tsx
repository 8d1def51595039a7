import type { JSX } from "preact";

/** Filled shapes on a square of 24 units. */
export const SHAPES = {
  jigsaw:
    "M4.5 7h4a3 3 0 1 1 4 0H16a1.5 1.5 0 0 1 1.5 1.5V12a3 3 0 1 1 0 4v3.5A1.5 1.5 0 0 1 16 21H4.5A1.5 1.5 0 0 1 3 19.5v-11A1.5 1.5 0 0 1 4.5 7z",
  constraints: "M5 18.5h14V21H5zM5 17 2.5 6.5l5.6 4.3L12 3l3.9 7.8 5.6-4.3L19 17z",
  knight:
    "M6 21.5h13.5v-2.3H6zM7.5 18h10.7c.6-7.5-1-12.5-6.7-13.8L10.5 2 9.3 4.6 7.6 6 4 11.8l1.7 1.9 1.9-1.1 3.6-1.2C11 14 8 14.5 7.5 18zM9.3 7.2a.8.8 0 1 0 .01 0z",
  jobs: "M3 4.5h3v3H3zM8 5h13v2H8zM3 10.5h3v3H3zM8 11h13v2H8zM3 16.5h3v3H3zM8 17h9v2H8z",
  services: "M3 4h18v7H3zM3 13h18v7H3zM5.5 6.5v2h2v-2zM5.5 15.5v2h2v-2z",
  theme: "M12 3a9 9 0 1 0 .01 0zM12 5a7 7 0 0 1 0 14z",
  download: "M11 3h2v9.2l3.3-3.3 1.4 1.4L12 16l-5.7-5.7 1.4-1.4 3.3 3.3zM4 19h16v2H4z",
  upload: "M11 16h2V6.8l3.3 3.3 1.4-1.4L12 3 6.3 8.7l1.4 1.4L11 6.8zM4 19h16v2H4z",
  play: "M7 4.5 19.5 12 7 19.5z",
} as const;

export function Icon({ name }: { name: keyof typeof SHAPES }): JSX.Element {
  return (
    <svg class="icon" viewBox="0 0 24 24" aria-hidden="true">
      <path d={SHAPES[name]} fill-rule="evenodd" />
    </svg>
  );
}
