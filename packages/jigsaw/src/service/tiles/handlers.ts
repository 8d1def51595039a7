import { PuzzledError } from "@puzzled/runtime";

function unimplemented(): never {
  throw new PuzzledError("UNIMPLEMENTED", "UNIMPLEMENTED", "this build has no engine for picture tiles");
}

export const tileHandlers = {
  rebuildTiles: unimplemented,
  rebuildTilesUpload: unimplemented,
  generateTiles: unimplemented,
  checkTiles: unimplemented,
};
