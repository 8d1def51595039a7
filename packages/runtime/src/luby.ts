/** Term `run`, from 1, of the restart sequence 1, 1, 2, 1, 1, 2, 4, … (Luby, Sinclair and Zuckerman, 1993). */
export function luby(run: number): number {
  for (let rest = run; ; ) {
    const power = 2 ** Math.floor(Math.log2(rest + 1));
    if (rest + 1 === power) return power / 2;
    rest -= power - 1;
  }
}
