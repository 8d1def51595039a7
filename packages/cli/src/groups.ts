/** The first word of each command. Each group is bundled alone, so a command loads no other's code. */
export const GROUPS = {
  jigsaw: {
    summary: "rebuild, generate, check and draw jigsaw puzzles",
    example: "puzzled jigsaw solve puzzle.txt --out picture.png",
  },
  csp: {
    summary: "solve queens, magic squares, sudoku, colouring and any constraint model",
    example: "puzzled csp queens 100",
  },
  knight: {
    summary: "distances, paths, walks and tours on boards and matrices",
    example: "puzzled knight walks A1 H8 --length 28",
  },
  job: {
    summary: "list, watch, cancel and delete the jobs that --detach makes",
    example: "puzzled job watch ID --server localhost:50051",
  },
  serve: {
    summary: "run the gateway and the services, or one of them",
    example: "puzzled serve --port 50051 --http-port 8080",
  },
  gateway: {
    summary: "batch, race and see the replicas, through a gateway",
    example: "puzzled gateway status --server localhost:50051",
  },
} as const;

export type GroupName = keyof typeof GROUPS;
