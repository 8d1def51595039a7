// Terms from the On-Line Encyclopedia of Integer Sequences (oeis.org, CC BY-SA 4.0), from n = 0 unless said.

/** Walks of n moves from A1 to H8 on 8x8 (David W. Wilson). */
export const A025601 =
  "0 0 0 0 0 0 108 0 5124 0 198364 0 7316404 0 266099052 0 9635242692 0 348371291676 0 12589359561300 0 454871893274732 0 16434178541015076 0 593741680769005980 0 21450813362014160244 0 774977008153111237100 0"
    .split(" ")
    .map(BigInt);

/** Walks of n moves from A1 on 8x8 (David W. Wilson). */
export const A025599 =
  "1 2 12 64 404 2352 14396 85608 517796 3100928 18678652 112130536 674473028 4052292096 24363059260 146416625608 880136072420 5289934135040 31796930379452 191117281480168"
    .split(" ")
    .map(BigInt);

/** Walks of 2n moves back to their start, with no edges (David A. Corneth). */
export const A254129 =
  "1 8 168 5840 261800 13180608 702273264 38641656768 2171652448680 123938999632448 7158206751686848 417418594698260064 24535017440445455216 1451786144317963971200 86396682439552099487040 5166936574734171792925440 310340697572034456203934120"
    .split(" ")
    .map(BigInt);

/** Distances from 0,0 to n,0, with no edges (N. J. A. Sloane, Marc LeBrun). */
export const A018837 = "0 3 2 3 2 3 4 5 4 5 6 7 6 7 8 9 8 9 10 11".split(" ").map(Number);

/** Squares at distance n, with no edges (N. J. A. Sloane, Marc LeBrun). */
export const A018842 = "1 8 32 68 96 120 148 176 204 232 260 288 316 344 372 400 428 456 484 512"
  .split(" ")
  .map(Number);

/** Diameters of n by n from n = 1, and -1 where not connected (Mateusz Szymański; later terms Vaclav Kotesovec). */
export const A232007 = "0 -1 -1 5 4 4 5 6 6 7 8 8 9 10 10 11 12 12 13 14".split(" ").map(Number);
