// What programs do after a test has failed, as far as their command line shows.
import type { ProjectView } from '../toolchains/project.js';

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
  /^(?:vitest|jest|_?mocha|ava|tap|tape|jasmine|bats|pytest|py\.test|unittest|rspec|phpunit|ctest|gradlew?)(?:\.[cm]?js)?(?: |$)/,
  /^(?:go|bun|deno|dotnet|mix|rails|artisan|playwright|react-scripts|manage\.py)(?: -\S+)* test(?: |$)/,
  /^cargo(?: \S+)* (?:test|nextest (?:run|r))(?: \S+)* --no-fail-fast(?: |$)/,
  /^rake test$/,
  /^(?:node|tsx)(?: \S+)* --test(?: |$)/,
  /^-m (?:pytest|unittest)(?: |$)/,
];

/** Maven skips the modules and the phases that follow a failure. */
const MAVEN_TESTS = /^mvnw?(?: -\S+| clean)* test(?: -\S+)*$/;

/** They may come before the runner, since a failure of theirs is never read as a test's. */
const PREPARERS = [
  /^(?:tsc|vue-tsc|tsup|tsdown|rollup|webpack|esbuild|babel|swc|unbuild|rimraf|del|eslint|biome|prettier|xo|standard|oxlint)(?: |$)/,
  /^(?:ruff|mypy|flake8|black|isort|rubocop|gofmt|golangci-lint|cmake|cc|gcc|g\+\+|clang|javac|git)(?: |$)/,
  /^(?:go|cargo|vite|next|prisma) (?:build|vet|generate|mod|clippy|check|fmt)(?: |$)/,
  /^(?:npm|pnpm|yarn|bun)(?: -\S+)*(?: run)? (?:ci|install|(?:build|compile|clean|generate|lint|format|typecheck|types)\b\S*)(?: |$)/,
];

/** With these, a workspace's tool runs the script of every package, whatever became of the others. */
const GOES_THROUGH_PACKAGES = [
  /^npm(?: \S+)* (?:-ws?|--workspaces?)\b/,
  // In sorted order, pnpm 12 leaves out the packages that depend on one that failed, and does not say so.
  /^pnpm(?=.* --no-bail(?: |$))(?=.* --(?:no-sort|parallel)(?: |$))/,
  /^turbo(?: \S+)* --continue(?:=always)?(?: |$)/,
];

export function isRunner(line: string, { read }: ProjectView): boolean {
  const bare = line.replace(MEASURERS, '');
  return MAVEN_TESTS.test(bare) ? !read('pom.xml').includes('<module>') : RUNNERS.some((runner) => runner.test(bare));
}

export function onlyPrepares(line: string): boolean {
  return PREPARERS.some((preparer) => preparer.test(line));
}

export function goesThroughPackages(line: string): boolean {
  return GOES_THROUGH_PACKAGES.some((tool) => tool.test(line));
}
