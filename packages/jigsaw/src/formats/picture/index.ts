export type { DecodeOptions, GreyPicture } from "../../engine/grey-picture.js";
export { decodePicture, readGreyPicture } from "./decode.js";
export { encodePgm } from "./pgm.js";
export { encodePng } from "./png.js";
