/** What a verdict says, in sentences. */
import type { Verdict, Violation } from "@puzzled/api/csp";
import { whole } from "../ui/format.js";

const MAX_NAMED = 3;
const LIST = new Intl.ListFormat("en-GB");

export function describeViolations({ violations, violationCount }: Verdict): string {
  const named = violations.slice(0, MAX_NAMED);
  const nameOf = ({ name, weight }: Violation): string =>
    weight > 0n ? `“${name}” (soft, with a penalty of ${whole(weight)})` : `“${name}”`;
  if (violationCount === 1) return `The constraint ${nameOf(named[0])} is not met.`;
  const rest = violationCount > named.length ? [`${whole(violationCount - named.length)} more`] : [];
  return `The constraints ${LIST.format([...named.map(nameOf), ...rest])} are not met.`;
}
