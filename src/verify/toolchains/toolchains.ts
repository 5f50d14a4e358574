import { posix } from 'node:path';
import { shellQuote } from '../../core/text.js';
import { parseToml } from '../../system/toml.js';
import { type Installer, JAVASCRIPT_INSTALLER, PYTHON_INSTALLER, RUBY_INSTALLER } from './installers.js';
import { describeJavaScript } from './javascript/describe.js';
import { describeMake, MAKEFILES } from './make.js';
import { isInside, type ProjectView, type Tasks, type Toolchain } from './project.js';
import { describePython, hasOnlyRequirements, listPythonTests, PYTHON_FILES } from './python.js';

const CMAKE_BUILD = 'cmake -S . -B build && cmake --build build';

interface Row {
  files: string[];
  describe(project: ProjectView): Toolchain;
  /** Left out where the build tool itself fetches what it lacks. */
  installer?: Installer;
}

export const TOOLCHAINS: Row[] = [
  { files: ['package.json'], describe: describeJavaScript, installer: JAVASCRIPT_INSTALLER },
  { files: ['go.mod', 'go.work'], describe: describeGo },
  { files: ['Cargo.toml'], describe: describeRust },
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
  { files: MAKEFILES, describe: describeMake },
];

/** Every toolchain that the project shows, those that can run tests first. */
export function findToolchains(project: ProjectView): Toolchain[] {
  const found = TOOLCHAINS.filter(({ files }) => project.has(...files)).map(({ describe }) => describe(project));
  if (found.length === 0 && listPythonTests(project).length > 0) return [describePython(project)];
  const rankOf = ({ name, tasks }: Toolchain): number =>
    tasks.test === undefined ? 2 : Number(name === 'Python' && hasOnlyRequirements(project));
  return found.toSorted((a, b) => rankOf(a) - rankOf(b));
}

function describeGo({ read }: ProjectView): Toolchain {
  // In a workspace, `./...` covers only the module at the root.
  const uses = read('go.work')
    .replace(/\/\/.*/g, '')
    .matchAll(/^\s*use\s*(?:\(([^)]*)\)|(.+))/gm);
  const modules = [...uses].flatMap(([, block, line]) => (block ?? line ?? '').match(/"[^"]*"|\S+/g) ?? []);
  const folders = modules.map((module) => posix.normalize(module.replaceAll('"', ''))).filter(isInside);
  const all = folders.map((folder) => shellQuote(`./${posix.join(folder, '...')}`)).join(' ') || './...';
  return {
    name: 'Go',
    tasks: { test: `go test ${all}`, lint: `go vet ${all}`, format: `go fmt ${all}`, build: `go build ${all}` },
  };
}

function describeRust({ read }: ProjectView): Toolchain {
  // Without the flag, Cargo takes only the package at the root, or the default members.
  const all = parseToml(read('Cargo.toml'))?.workspace === undefined ? '' : ' --workspace';
  return {
    name: 'Rust',
    tasks: {
      test: `cargo test${all}`,
      lint: `cargo clippy${all}`,
      typecheck: `cargo check${all}`,
      format: 'cargo fmt',
      build: `cargo build${all}`,
    },
  };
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
