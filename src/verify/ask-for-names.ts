// Some runners name only their failures unless they are asked for more. The option goes into the command itself: a
// variable such as GOFLAGS would hide the value of `go env -w`, and reach every tool that a script or a test starts.

interface Request {
  /** Matches a command up to the place of the option. */
  start: RegExp;
  option: string;
  /** The command has made a choice of its own. */
  unless: RegExp;
}

/** A path has to lead into an installation, since a project's own `scripts/pytest` may take other arguments. */
const BEFORE_RUNNER = String.raw`^\s*(?:\w+=\S* +)*(?:(?:uv|poetry|pipenv|pdm) run +|(?:npx|pnpm exec) +)?(?:[^\s=]*\w/\.?bin/)?`;
const commandOf = (runner: string): RegExp => new RegExp(String.raw`${BEFORE_RUNNER}(?:${runner})(?=\s|$)`);

/** Vitest is missing, since `--reporter` would replace the reporters in the project's settings. */
const REQUESTS: Request[] = [
  // Go accepts -C only as the first option.
  { start: commandOf('go +test'), option: '-v', unless: /\s--?(?:v|test\.v|json|C)\b/ },
  // Unlike -v, this is not undone by -q and leaves the messages of failures alone. Before version 8.1, pytest ignores it.
  {
    start: commandOf(String.raw`(?:python[\d.]* +-m +)?py\.?test`),
    option: '-o verbosity_test_cases=1',
    unless: /\s(?:-v|--verbos|--co\b|--collect-only)|verbosity_test_cases/,
  },
  { start: commandOf('jest'), option: '--verbose', unless: /\s--(?:(?:no-)?verbose|json|reporters)\b/ },
];

const QUOTED = /'[^']*'|"(?:[^"\\`$]|\\.|\$(?!\())*"|\\./gs;
/** With one of these, another program may read what the runner prints. */
const MAY_READ_OUTPUT = /[|<>`(#]/;

const PASSING_TEST =
  /^(?:=== (?:RUN|PAUSE|CONT|NAME) .*| *--- PASS: .*|\S+::.* PASSED(?: +\[.*\])?|\[gw\d+\] .*PASSED .*| +✓ .*)\n/gm;

/** The check with the options that make its runners name every test, where it starts them itself. */
export function askForNames(check: string): string {
  const unquoted = check.replace(QUOTED, (text) => '_'.repeat(text.length));
  if (MAY_READ_OUTPUT.test(unquoted)) return check;
  return [...unquoted.matchAll(/[^;&\n]+/g)].reduceRight((line, { 0: command, index }) => {
    const request = REQUESTS.find(({ start, unless }) => start.test(command) && !unless.test(command));
    const end = index + (request?.start.exec(command)?.[0].length ?? 0);
    return request ? `${line.slice(0, end)} ${request.option}${line.slice(end)}` : line;
  }, check);
}

/** Nobody but Chaperone asked for these lines, and they would push the failures out of what a person is shown. */
export function withoutPassingTests(output: string): string {
  return output.replace(PASSING_TEST, '');
}
