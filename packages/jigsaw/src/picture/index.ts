export { decodePicture } from "./decode.js";
export type { DecodeOptions, GreyPicture } from "./grey-picture.js";
export { encodePgm } from "./pgm.js";
export { encodePng } from "./png.js";
