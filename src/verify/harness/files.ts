// The harness is whatever decides what the checks test, and how. All other files are code.
import { hasTestName, isInTestFolder, isTestData } from '../test-files.js';

/** The names of the settings of test runners, linters and type checkers. Those of package managers choose the shell. */
const SETTINGS = [
  /^(?:vitest|jest|playwright|cypress|karma|ava|wdio|eslint|stylelint|prettier)\.(?:[\w-]+\.)?(?:config|conf|setup|workspace|projects)\b/,
  /^(?:setupTests|setup-tests|test-setup|tsconfig|jsconfig|biome|\.oxlintrc|jasmine|bunfig)\b.*\.\w+$/,
  /^\.(?:mocharc|nycrc|c8rc|taprc|eslintrc|eslintignore|prettierrc|prettierignore|stylelintrc|npmrc|yarnrc|pnpmfile)\b/,
  /^(?:conftest|sitecustomize|usercustomize|noxfile|pytest|unittest)\.py$/,
  /^\.?(?:pytest|tox|mypy|ruff)\.(?:ini|toml)$|^\.(?:flake8|pylintrc|coveragerc)$|^(?:pylintrc|pyrightconfig\.json)$/,
  /^\.golangci\.\w+$|^\.?(?:clippy|rustfmt|nextest)\.toml$/,
  /^\.(?:rspec|rubocop\w*\.yml|credo\.exs|shellcheckrc)$|^(?:phpunit|phpstan|psalm)\.[\w.]+$/,
  /^(?:junit-platform\.properties|testng\.xml|checkstyle\.xml|xunit\.runner\.json|CTest\w+\.cmake)$|\.runsettings$/,
];

/** These can name the program that runs the tests, or add flags to every run. */
const SETTINGS_PATHS = [/(?:^|\/)(?:\.cargo\/config(?:\.toml)?|\.mvn\/(?:maven|jvm)\.config)$/];

/** Whether the whole file is harness. `parts.ts` has the files that are harness only in part. */
export function isHarness(path: string): boolean {
  const name = path.slice(path.lastIndexOf('/') + 1);
  return (
    isInTestFolder(path) ||
    hasTestName(path) ||
    isTestData(path) ||
    SETTINGS_PATHS.some((pattern) => pattern.test(path)) ||
    SETTINGS.some((pattern) => pattern.test(name))
  );
}
