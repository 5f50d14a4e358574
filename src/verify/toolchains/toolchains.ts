import { messageOf, UsageError } from '../../core/errors.js';
import { asFields } from '../../core/fields.js';
import { parseToml } from '../../system/toml.js';
import { type Installer, JAVASCRIPT_INSTALLER, PYTHON_INSTALLER, RUBY_INSTALLER } from './installers.js';
import { type ProjectView, TASKS, type Task, type Tasks, type Toolchain } from './project.js';

/** What projects call each task in package.json or a Makefile, likeliest first. */
const USUAL_NAMES: Record<Task, string[]> = {
  smoke: ['smoke', 'test:smoke', 'test-smoke'],
  test: ['test', 'tests', 'test:unit', 'check'],
  lint: ['lint'],
  typecheck: ['typecheck', 'type-check', 'check-types', 'check:types', 'tsc'],
  format: ['format', 'fmt'],
  build: ['build', 'all'],
  e2e: ['test:e2e', 'e2e', 'test-e2e'],
  integration: ['test:integration', 'integration', 'test-integration'],
};

const LOCKFILES = { pnpm: ['pnpm-lock.yaml'], yarn: ['yarn.lock'], bun: ['bun.lock', 'bun.lockb'] };
const PYTHON_FILES = [
  'pyproject.toml',
  'setup.py',
  'setup.cfg',
  'requirements.txt',
  'requirements-dev.txt',
  'pytest.ini',
  'tox.ini',
  'Pipfile',
  'conftest.py',
];
const MAKEFILES = ['GNUmakefile', 'Makefile', 'makefile'];
const CMAKE_BUILD = 'cmake -S . -B build && cmake --build build';

interface Row {
  files: string[];
  describe(project: ProjectView): Toolchain;
  /** Left out where the build tool itself fetches what it lacks. */
  installer?: Installer;
}

export const TOOLCHAINS: Row[] = [
  { files: ['package.json'], describe: describeJavaScript, installer: JAVASCRIPT_INSTALLER },
  {
    files: ['go.mod'],
    describe: () => ({
      name: 'Go',
      tasks: { test: 'go test ./...', lint: 'go vet ./...', format: 'go fmt ./...', build: 'go build ./...' },
    }),
  },
  {
    files: ['Cargo.toml'],
    describe: () => ({
      name: 'Rust',
      tasks: {
        test: 'cargo test',
        lint: 'cargo clippy',
        typecheck: 'cargo check',
        format: 'cargo fmt',
        build: 'cargo build',
      },
    }),
  },
  {
    files: ['pom.xml'],
    describe: ({ has }) => {
      const mvn = has('mvnw') ? './mvnw -B' : 'mvn -B';
      return {
        name: 'Maven',
        tasks: { test: `${mvn} test`, build: `${mvn} -DskipTests package`, integration: `${mvn} verify` },
      };
    },
  },
  {
    files: ['build.gradle', 'build.gradle.kts', 'settings.gradle', 'settings.gradle.kts'],
    describe: ({ has }) => {
      const gradle = has('gradlew') ? './gradlew' : 'gradle';
      return {
        name: 'Gradle',
        tasks: { test: `${gradle} test`, lint: `${gradle} check -x test`, build: `${gradle} assemble` },
      };
    },
  },
  { files: ['Gemfile', 'Rakefile', '.rspec'], describe: describeRuby, installer: RUBY_INSTALLER },
  {
    files: ['CMakeLists.txt'],
    describe: () => ({
      name: 'CMake',
      tasks: { test: `${CMAKE_BUILD} && cd build && ctest --output-on-failure --no-tests=error`, build: CMAKE_BUILD },
    }),
  },
  { files: PYTHON_FILES, describe: describePython, installer: PYTHON_INSTALLER },
  {
    files: MAKEFILES,
    describe: ({ read }) => {
      const targets = [...read(...MAKEFILES).matchAll(/^(\w[\w -]*)::?(?![:=])/gm)].flatMap(([, names = '']) =>
        names.split(' '),
      );
      return { name: 'Make', tasks: pickTasks(targets, (target) => `make ${target}`) };
    },
  },
];

/** Every toolchain that the project shows, those that can run tests first. */
export function findToolchains(project: ProjectView): Toolchain[] {
  const found = TOOLCHAINS.filter(({ files }) => project.has(...files)).map(({ describe }) => describe(project));
  if (found.length === 0 && listPythonTests(project).length > 0) return [describePython(project)];
  return found.toSorted((a, b) => Number(a.tasks.test === undefined) - Number(b.tasks.test === undefined));
}

function pickTasks(available: string[], commandFor: (name: string) => string): Tasks {
  const tasks: Tasks = {};
  for (const task of TASKS) {
    const name = USUAL_NAMES[task].find((candidate) => available.includes(candidate));
    if (name !== undefined) tasks[task] = commandFor(name);
  }
  return tasks;
}

function describeJavaScript({ has, read }: ProjectView): Toolchain {
  const { scripts, packageManager } = parseManifest(read('package.json'));
  const locked = Object.entries(LOCKFILES).find(([, files]) => has(...files))?.[0];
  const name = /^(npm|pnpm|yarn|bun)@/.exec(String(packageManager))?.[1] ?? locked ?? 'npm';
  const real = Object.entries(scripts ?? {}).filter(([, script]) => !String(script).includes('no test specified'));
  // Only npm keeps arguments for itself unless they follow two dashes.
  const commandFor = (script: string): string => `${name} run ${script}${name === 'npm' ? ' --' : ''}`;
  const tasks = pickTasks(
    real.map(([script]) => script),
    commandFor,
  );
  return { name, tasks: name === 'bun' ? { test: 'bun test', ...tasks } : tasks };
}

function parseManifest(text: string): { scripts?: object | null; packageManager?: unknown } {
  try {
    return JSON.parse(text) ?? {};
  } catch (error) {
    throw new UsageError(`package.json is not valid JSON: ${messageOf(error)}`);
  }
}

function describePython(project: ProjectView): Toolchain {
  const { has, read } = project;
  const manifests = read(...PYTHON_FILES);
  const tools = asFields(parseToml(read('pyproject.toml'))?.tool);
  const venv = ['.venv', 'venv'].find((folder) => has(`${folder}/bin/python`));
  let [name, python] = ['Python', venv === undefined ? 'python3' : `${venv}/bin/python`];
  if (has('uv.lock') || 'uv' in tools) [name, python] = ['uv', 'uv run python'];
  else if (has('poetry.lock') || 'poetry' in tools) [name, python] = ['Poetry', 'poetry run python'];

  const tasks: Tasks = { test: `${python} ${choosePythonRunner(project, manifests)}` };
  if (/\bflake8\b/.test(manifests)) tasks.lint = `${python} -m flake8`;
  if (/\bmypy\b/.test(manifests)) tasks.typecheck = `${python} -m mypy .`;
  if (/\bruff\b/.test(manifests) || has('ruff.toml', '.ruff.toml')) {
    tasks.lint = `${python} -m ruff check`;
    tasks.format = `${python} -m ruff format`;
  }
  return { name, tasks };
}

function choosePythonRunner(project: ProjectView, manifests: string): string {
  if (manifests.includes('pytest') || project.has('conftest.py')) return '-m pytest';
  if (project.has('manage.py')) return 'manage.py test';
  const tests = listPythonTests(project);
  const [first] = tests;
  // unittest would silently leave out tests that are plain functions.
  if (first === undefined || !tests.every((path) => project.read(path).includes('TestCase'))) return '-m pytest';
  const folder = first.split('/')[0];
  return folder === '.' || project.has(`${folder}/__init__.py`) ? '-m unittest' : `-m unittest discover -s ${folder}`;
}

function listPythonTests({ list }: ProjectView): string[] {
  const paths = ['tests', 'test', '.'].flatMap((folder) => list(folder).map((name) => `${folder}/${name}`));
  return paths.filter((path) => /\/test[^/]*\.py$/.test(path));
}

function describeRuby({ has }: ProjectView): Toolchain {
  const bundle = has('Gemfile') ? 'bundle exec ' : '';
  const tasks: Tasks = {};
  if (has('.rspec', 'spec')) tasks.test = `${bundle}rspec`;
  else if (has('bin/rails')) tasks.test = 'bin/rails test';
  else if (has('Rakefile')) tasks.test = `${bundle}rake test`;
  if (has('.rubocop.yml')) tasks.lint = `${bundle}rubocop`;
  return { name: 'Ruby', tasks };
}
