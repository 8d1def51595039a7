import type { JSX } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { setTokenPrompt } from "../api/token.js";
import { sentence } from "./format.js";

interface Question {
  reason: string;
  answer(token: string | undefined): void;
}

export function TokenDialog(): JSX.Element | null {
  const [question, setQuestion] = useState<Question>();
  useLayoutEffect(() => setTokenPrompt((reason) => new Promise((answer) => setQuestion({ reason, answer }))), []);
  if (!question) return null;
  const answer = (token: string | undefined): void => {
    setQuestion(undefined);
    question.answer(token);
  };
  return <OpenDialog reason={question.reason} answer={answer} />;
}

function OpenDialog({ reason, answer }: Question): JSX.Element {
  const dialog = useRef<HTMLDialogElement>(null);
  const input = useRef<HTMLInputElement>(null);
  useLayoutEffect(() => dialog.current?.showModal(), []);
  const onClose = (): void => answer(dialog.current?.returnValue ? input.current?.value.trim() : undefined);
  return (
    <dialog ref={dialog} class="card" aria-labelledby="token-title" onClose={onClose}>
      <form method="dialog">
        <h2 id="token-title">Enter your token</h2>
        <p>{sentence(reason)}</p>
        <label class="field">
          <span>Token</span>
          <input
            ref={input}
            type="password"
            autocomplete="off"
            required
            pattern="\s*[!-~]+\s*"
            title="Printable ASCII, with no spaces"
          />
        </label>
        <p class="hint">It is sent only to this server, and forgotten when you close or reload the page.</p>
        <div class="row">
          <button type="submit" class="primary" value="given">
            Continue
          </button>
          <button type="button" onClick={() => dialog.current?.close()}>
            Not now
          </button>
        </div>
      </form>
    </dialog>
  );
}
