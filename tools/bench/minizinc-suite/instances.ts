/** A model and its data, as paths in the public suite MiniZinc/minizinc-benchmarks. The data is beside the model. */
export interface Instance {
  readonly model: string;
  readonly data?: string;
  /** The best objective that earlier trials with several solvers reached. It need not be the optimum. */
  readonly best?: number;
}

/** The search was tuned on these. */
export const TUNED: readonly Instance[] = [
  { model: "jobshop/jobshop.mzn", data: "jobshop_abz7.dzn", best: 673 },
  { model: "flexible-jobshop/fjsp.mzn", data: "med04.dzn", best: 2837 },
  { model: "rcpsp/rcpsp.mzn", data: "data_psplib/j120/J120_16_1.dzn", best: 215 },
  { model: "rcpsp-wet/rcpsp-wet.mzn", data: "j90_19_7-wet.dzn", best: 460 },
  { model: "cvrp/cvrp.mzn", data: "A-n37-k5.vrp.dzn", best: 669 },
  { model: "tdtsp/tdtsp.mzn", data: "inst_20_14_10.dzn", best: 12696 },
  { model: "vrp/vrp.mzn", data: "A-n32-k5.vrp.dzn", best: 784 },
  { model: "mario/mario.mzn", data: "mario_t_hard_1.dzn", best: 4783 },
  { model: "steelmillslab/steelmillslab.mzn", data: "bench_13_0.dzn", best: 0 },
  { model: "on-call-rostering/oc-roster.mzn", data: "10s-50d.dzn", best: 0 },
  { model: "gbac/gbac.mzn", data: "UD4-gbac.dzn", best: 396 },
  { model: "celar/celar.mzn", data: "CELAR6-SUB2.dzn", best: 2746 },
];

/** Nothing was tuned on these: first other instances of the same families, then other families. */
export const HELD_OUT: readonly Instance[] = [
  { model: "rcpsp-wet/rcpsp-wet.mzn", data: "j90_10_10-wet.dzn" },
  { model: "tdtsp/tdtsp.mzn", data: "inst_20_25_00.dzn" },
  { model: "vrp/vrp.mzn", data: "P-n45-k5.vrp.dzn" },
  { model: "gbac/gbac.mzn", data: "UD8-gbac.dzn" },
  { model: "celar/celar.mzn", data: "graph05.dzn" },
  { model: "community-detection/community-detection.mzn", data: "dolphin.s62.k3.dzn" },
  { model: "city-position/city-position.mzn", data: "city-7-04.dzn" },
  { model: "openshop/openshop.mzn", data: "tai20-4.dzn" },
  { model: "open_stacks/open_stacks_01.mzn", data: "Miller19.dzn" },
  { model: "traveling-tppv/ttppv.mzn", data: "circ14anonbal.dzn" },
];

/** Small satisfaction problems, nearly all of which both solvers settle within a few seconds. */
export const SATISFACTION: readonly Instance[] = [
  { model: "costas-array/CostasArray.mzn", data: "14.dzn" },
  { model: "langford/langford.mzn", data: "l_2_09.dzn" },
  { model: "nonogram/non.mzn", data: "non_fast_1.dzn" },
  { model: "bibd/bibd.mzn", data: "13_04_01.dzn" },
  { model: "magicseq/magicseq.mzn", data: "050.dzn" },
  { model: "black-hole/black-hole.mzn", data: "12.dzn" },
  { model: "fillomino/fillomino.mzn", data: "5x5_6.dzn" },
  { model: "golfers/golfers1.mzn", data: "golfers_4_4_5.dzn" },
  { model: "quasigroup7/quasigroup7.mzn", data: "09.dzn" },
  { model: "queens/queens.mzn", data: "020.dzn" },
  { model: "knights/knights.mzn", data: "08_12.dzn" },
  { model: "kakuro/kakuro.mzn", data: "kakuro_8_8_hard.dzn" },
  { model: "nmseq/nmseq.mzn", data: "040.dzn" },
  { model: "pentominoes/pentominoes-int.mzn", data: "02.dzn" },
  { model: "QCP/qcp-15-120-0_ext.mzn" },
];
