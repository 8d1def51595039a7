import { FileKind } from "@puzzled/api/jobs";
import type { JSX } from "preact";
import { useEffect, useState } from "preact/hooks";
import { download } from "../ui/download.js";
import { Icon } from "../ui/icons.js";
import { FailureNotice } from "../ui/panels.js";
import { useJob } from "../ui/use-job.js";
import { fileOf } from "./calls.js";

/** The picture of a tile job that has succeeded. */
export function TilesResult({ id }: { id: string }): JSX.Element {
  const [picture, setPicture] = useState<{ file: File; url: string }>();
  const work = useJob();
  useEffect(() => {
    work.start(async (signal) => {
      const { bytes, type } = await fileOf(id, FileKind.PICTURE, signal);
      const file = new File([bytes], `picture.${type.split("/")[1]}`, { type });
      setPicture({ file, url: URL.createObjectURL(file) });
    });
    return work.cancel;
  }, [id]);
  useEffect(() => () => picture && URL.revokeObjectURL(picture.url), [picture]);
  const savePlacements = (): void =>
    work.start(async (signal) =>
      download(new File([(await fileOf(id, FileKind.PLACEMENTS, signal)).bytes], "placements.csv")),
    );
  return (
    <div class="card stage">
      <FailureNotice failure={work.failure} />
      {picture && <img class="rebuilt" src={picture.url} alt="The rebuilt tiles" />}
      <div class="row downloads">
        <button
          type="button"
          aria-label="Download the picture"
          aria-disabled={!picture}
          onClick={() => picture && download(picture.file)}
        >
          <Icon name="download" />
          Picture
        </button>
        <button type="button" aria-label="Download the placements" onClick={savePlacements}>
          <Icon name="download" />
          Placements
        </button>
      </div>
    </div>
  );
}
