import { type GetPictureRequest, PictureFormat } from "@puzzled/api/knight";
import type { Board } from "../engine/board/board.js";
import type { Options } from "../engine/budget.js";
import { shortestPath } from "../engine/paths/shortest-path.js";
import { findTour } from "../engine/tours/find-tour.js";
import type { PictureOptions } from "../render/scene.js";
import { drawText } from "../render/text.js";
import { boardOf, routeOf, tourOptionsOf } from "./requests.js";

type Request = Omit<GetPictureRequest, "$typeName">;

/** What to draw, or why there is nothing. */
function subjectOf(board: Board, { subject }: Request, options: Options): PictureOptions & { explanation?: string } {
  switch (subject.case) {
    case "route":
      return routeOf(board, subject.value);
    case "path": {
      const path = shortestPath(board, subject.value.source, subject.value.target, options);
      return path ? { route: path.route } : { explanation: "no path leads from the source to the target" };
    }
    case "tour": {
      const tour = findTour(board, tourOptionsOf(subject.value, options));
      return tour.status === "found" ? tour : { explanation: `no tour: ${tour.explanation}` };
    }
    case "distancesFrom":
      return { distancesFrom: subject.value };
    case undefined:
      return {};
  }
}

export async function pictureOf(
  request: Request,
  options: Options,
): Promise<{ pieces: Iterable<string>; explanation?: string }> {
  const board = boardOf(request.board, options);
  const subject = subjectOf(board, request, options);
  const picture = { ...options, ...subject, window: request.window };
  // SVG brings a PNG encoder with it, which nothing else needs.
  const pieces =
    request.format === PictureFormat.TEXT
      ? [drawText(board, picture)]
      : (await import("../render/svg.js")).drawSvg(board, picture);
  return { pieces, explanation: subject.explanation };
}
