// What programs do after a test has failed, as far as their command line shows.

/** These run no tests of their own, and hide none. */
export const PLAIN = new Set(
  `: . [ [[ awk basename break cat cd continue cp dirname echo exec exit export false grep head local ls mkdir mktemp mv
  popd printf pushd pwd read return rm sed set shift sleep sort tail tee test touch tr trap true unset wc`.split(/\s+/),
);

/** These start one command, once. */
export const STARTERS =
  /^(?:npx|bunx|env|cross-env|dotenv|exec|time|timeout|nice|uv|poetry|pipenv|pdm|hatch|bundle|node|tsx|python[\d.]*|ruby|php)$/;

/** So do these, but the analyser does not look into them. */
const MEASURERS = /^(?:(?:c8|nyc|coverage run|xvfb-run)(?: -\S+)* )?/;

/** Each goes on after a failing test. Its reader, or `mayStopEarly`, sees where it was told not to. */
const RUNNERS = [
  /^(?:vitest|jest|_?mocha|ava|tap|tape|jasmine|bats|pytest|py\.test|unittest|rspec|phpunit|ctest|mvnw?|gradlew?)(?: |$)/,
  /^(?:go|cargo|bun|deno|dotnet|mix|rails|rake|playwright|react-scripts|ng|manage\.py)(?: [-+]\S+)* test(?: |$)/,
  /^(?:node|tsx)(?: \S+)* --test(?: |$)/,
  /^-m (?:pytest|unittest)(?: |$)/,
];

/** With these, a workspace's tool runs the script of every package, whatever became of the others. */
const GOES_THROUGH_PACKAGES = [
  /^npm(?: \S+)* (?:-ws?|--workspaces?)\b/,
  // In sorted order, pnpm 12 leaves out the packages that depend on one that failed, and does not say so.
  /^pnpm(?=.* --no-bail(?: |$))(?=.* --(?:no-sort|parallel)(?: |$))/,
  /^turbo(?: \S+)* --continue(?:=always)?(?: |$)/,
];

export function isRunner(line: string): boolean {
  const bare = line.replace(MEASURERS, '');
  return RUNNERS.some((runner) => runner.test(bare));
}

export function goesThroughPackages(line: string): boolean {
  return GOES_THROUGH_PACKAGES.some((tool) => tool.test(line));
}
