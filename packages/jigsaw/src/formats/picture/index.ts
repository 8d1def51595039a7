export type { DecodeOptions, GreyPicture } from "../../engine/grey-picture.js";
export { decodePicture } from "./decode.js";
export { encodePgm } from "./pgm.js";
export { encodePng } from "./png.js";
