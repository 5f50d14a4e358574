// Like the tests themselves, their assertions are found in the text, so this is a careful guess.

const ASSERTION =
  /(?<![a-z])(?:assert|expect|should|refute|verify)|Assert|\b(?:ASSERT|EXPECT|REQUIRE|CHECK)|\brequire\.[A-Z]|\braises\(|\bt\.(?!Run|Parallel|Log|Skip|Helper|log|skip|todo|pass)\w+\(/;

/** A helper that is handed the test's context, or is named like this, asserts in its place. */
const HELPER_CALL = /\w\(t,|\b(?:check|run)\w*\(/;

export const STRING = /"(?:[^"\\]|\\.)*"|'(?:[^'\\]|\\.)*'|`[^`]*`/g;
const CALLBACK_HEAD = /^\s*,\s*(?:async\s*)?(?:function\s*\(.*?\)|(?:\(.*?\)|\w+)\s*=>)\s*\{?/;
const MOST_LINES = 20;

export function hasAssertion(text: string): boolean {
  return ASSERTION.test(text) || HELPER_CALL.test(text);
}

/** The lines of a test's body, with each assertion on one line. */
export function statementsOf(body: string): string[] {
  const lines = body.replace(CALLBACK_HEAD, '').split('\n');
  const statements: string[] = [];
  for (let at = 0; at < lines.length; at++) {
    let text = lines[at]?.trim() ?? '';
    const last = ASSERTION.test(text) ? Math.min(at + MOST_LINES, lines.length - 1) : at;
    while (at < last && (depthOf(text) > 0 || /^\s*\./.test(lines[at + 1] ?? ''))) text += ` ${lines[++at]?.trim()}`;
    // On the line of a short test, the test's own brackets close too.
    if (depthOf(text) < 0) text = text.replace(/\s*\}?\);?$/, '');
    if (/[\p{L}\p{N}]/u.test(text)) statements.push(text);
  }
  return statements;
}

function depthOf(text: string): number {
  const code = text.replace(STRING, '');
  return code.split(/[([{]/).length - code.split(/[)\]}]/).length;
}
