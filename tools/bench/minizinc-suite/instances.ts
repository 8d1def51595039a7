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

/** First other instances of the same families, then other families. Only graph05 and dolphin have shaped the search. */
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

/**
 * Easy satisfaction problems, chosen with no regard to puzzled's results. Each family that has a satisfaction model gave its
 * first, with the data files at 0, ¼, ½ and ¾ of their natural order. Of those 155 instances, these are the ones that
 * MiniZinc compiled for Gecode within 10 s, and that Gecode settled within 3 s. A model with no data files holds its own.
 */
const EASY: Readonly<Record<string, readonly string[]>> = {
  "QCP/qcp-10-67-0_ext.mzn": [],
  "QCP/qcp-15-120-0_ext.mzn": [],
  "alpha/alpha.mzn": [],
  "areas/areas.mzn": ["2_2_1", "3_3_3", "3_3_5", "5_5_9"],
  "bibd/bibd.mzn": ["03_03_01", "07_03_02", "13_03_01", "16_04_01"],
  "black-hole/black-hole.mzn": ["5", "10"],
  "cars/cars.mzn": ["cars1"],
  "costas-array/CostasArray.mzn": ["4", "10"],
  "cryptanalysis/step1_aes.mzn": ["kb128_n3_obj4", "kb128_n3_obj5"],
  "debruijn_binary/debruijn_binary.mzn": ["02_03", "02_08", "03_06"],
  "eq/eq20.mzn": [],
  "fillomino/fillomino.mzn": ["01", "07"],
  "golfers/golfers1.mzn": ["golfers_2_2_3", "golfers_5_2_8"],
  "kakuro/kakuro.mzn": ["kakuro_6_6_easy", "kakuro_6_6_hard", "kakuro_8_8_easy", "kakuro_8_8_hard"],
  "knights/knights.mzn": ["08_04", "08_10", "08_12", "08_14"],
  "langford/langford.mzn": ["l_2_03", "l_2_09", "l_2_15", "l_2_23"],
  "latin-squares/latin-squares-fd2.mzn": ["03", "07", "12"],
  "magicseq/magicseq.mzn": ["005", "020", "040", "100"],
  "market_split/market_split.mzn": ["s3-01", "s4-06", "u3-01"],
  "nmseq/nmseq.mzn": ["020", "099"],
  "nonogram/non.mzn": ["dom_06"],
  "oocsp_racks/oocsp_racks.mzn": ["oocsp_racks_050_r1"],
  "pentominoes/pentominoes-int.mzn": ["01", "02", "06"],
  "prop_stress/prop_stress.mzn": ["0100"],
  "quasigroup7/quasigroup7.mzn": ["05", "07"],
  "queens/queens.mzn": ["004", "008", "050", "200"],
  "rectangle-packing/rect_packing.mzn": ["data_square/rpp08_false", "data_square/rpp15_true"],
  "schur_numbers/schur.mzn": ["5-3", "7-3", "10-3"],
  "search_stress/search_stress.mzn": ["04_04"],
  "search_stress2/search_stress2.mzn": ["02_07"],
  "slow_convergence/slow_convergence.mzn": ["0100", "0300"],
  "solbat/sb.mzn": ["sb_12_12_5_0", "sb_12_12_6_4"],
  "steiner-triples/steiner-triples.mzn": ["03", "07", "15"],
  "tents/tents.mzn": ["tents_1", "tents_2", "tents_3"],
  "wwtpp-random/wwtpp.mzn": ["ex23800_2600_100"],
  "wwtpp-real/wwtpp.mzn": ["ex06000_2400_100", "ex08000_2400_100"],
};

export const SATISFACTION: readonly Instance[] = Object.entries(EASY).flatMap(([model, names]) =>
  names.length === 0 ? [{ model }] : names.map((name) => ({ model, data: `${name}.dzn` })),
);
