/** In pieces, which for a photograph are its pixels. */
export interface Size {
  width: number;
  height: number;
}
