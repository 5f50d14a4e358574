import { soundsLikeDeploy } from '../identify.js';
import type { Invocation, Program, Programs } from '../program.js';
import { runCodeFile } from './interpreters.js';
import { runFetched } from './javascript.js';
import { runScriptsAndStayJudged } from './wrappers.js';

const CHANGES: Program = { changes: 'files', dryRun: '--dry-run --check' };
const FORMATS: Program = {
  operands: 'write',
  changes: 'files',
  values: '-l --line-length --config --edition',
  dryRun: '--check --diff --check-only',
};
const IN_ENVIRONMENT: Program = { wraps: true, follow: (call) => call.run(call.operands, { installed: true }) };
const PYTHON_OPTIONS = '-p --python --with --from --spec --extra --group --package --project --env-file --index';
const FETCHES: Program = { wraps: true, values: PYTHON_OPTIONS, follow: runFetched };
const PIP: Programs = {
  'install uninstall sync': {
    ...CHANGES,
    values: '-r -e -c',
    writes: '-t --target --prefix --root',
    follow: (call) => call.has('--user') && call.write(`${call.places.home}/.local`),
  },
};
const GO_BUILD: Program = {
  singleDash: true,
  values: '-run -tags -ldflags -gcflags -bench',
  writes: '-o -coverprofile',
  runs: '-exec -toolexec -vettool',
};

/** Build tools and package managers, JavaScript's aside. */
export const TOOLCHAINS: Programs = {
  pip: { subcommands: PIP },
  uv: {
    values: PYTHON_OPTIONS,
    chdir: '--directory',
    subcommands: {
      run: { wraps: true, follow: uvRun },
      tool: { subcommands: { run: FETCHES } },
      pip: { subcommands: PIP },
      'add remove sync lock venv init': CHANGES,
    },
  },
  uvx: FETCHES,
  pipx: { subcommands: { run: FETCHES } },
  'poetry pipenv rye pixi': {
    chdir: '-C --directory',
    subcommands: { run: IN_ENVIRONMENT, 'add remove install update lock sync': CHANGES },
  },
  'pdm hatch': {
    subcommands: {
      run: { optionsFirst: true, follow: runTaskOrProgram },
      'add remove install update lock sync': CHANGES,
    },
  },
  'conda mamba micromamba': { values: '-n --name -p --prefix', subcommands: { run: IN_ENVIRONMENT } },
  'venv virtualenv': { operands: 'write', values: '-p --python --prompt' },
  'json.tool': { operands: 'read', values: '--indent' },
  pytest: { values: '-k -m -p -c -n -o', writes: '--junitxml --junit-xml --basetemp' },
  'black isort rustfmt': FORMATS,
  ruff: { values: '--config --select --ignore', subcommands: { format: FORMATS, check: { inPlace: '--fix' } } },
  'clang-format autopep8 yapf': { inPlace: '-i --in-place', values: '--style' },
  'gofmt goimports gofumpt shfmt': { singleDash: true, values: '-r -local -i', inPlace: '-w' },
  'rubocop standardrb': { inPlace: '-a -A --autocorrect --autocorrect-all --fix', values: '-c --config --only' },
  'golangci-lint': { subcommands: { run: { values: '-c --config --timeout', inPlace: '--fix' }, fmt: CHANGES } },
  go: {
    singleDash: true,
    chdir: '-C',
    subcommands: {
      'build test vet install': GO_BUILD,
      run: { ...GO_BUILD, optionsFirst: true, follow: goRun },
      'fmt get generate fix': CHANGES,
      mod: { subcommands: { 'tidy edit init vendor': CHANGES } },
      env: { follow: (call) => call.has('-w -u') && call.write(`${call.places.home}/.config/go/env`) },
    },
  },
  cargo: {
    values: '-p --package --manifest-path --features -F --target --bin -Z --color',
    runs: '--config',
    subcommands: {
      'fmt fix add remove update init': CHANGES,
      new: { operands: 'write' },
      clippy: { inPlace: '--fix' },
    },
  },
  rustup: { subcommands: { run: { wraps: true, skip: 1 } } },
  'cc c++ gcc g++ clang clang++ rustc': { singleDash: true, writes: '-o', runs: '-wrapper -fplugin' },
  javac: { singleDash: true, writes: '-d' },
  cmake: { singleDash: true, writes: '-B', follow: (call) => call.args[0] === '-E' && call.run(call.args.slice(1)) },
  'make gmake': {
    tasks: true,
    values: '-f --file -I -o -W',
    joined: '-j',
    chdir: '-C --directory',
    runs: '--eval -E',
    follow: make,
  },
  'just task mage rake invoke inv poe ninja sbt ant mix composer': {
    tasks: true,
    values: '-f --justfile -t --taskfile',
    chdir: '-C -d --dir',
  },
  'gradle gradlew': {
    tasks: true,
    values: '-p --project-dir -x --exclude-task --tests',
    joined: '-D -P',
    runs: '-I --init-script',
  },
  'mvn mvnw': { tasks: true, singleDash: true, values: '-f -pl -P -s -T' },
  'tox nox': { tasks: true },
  'bazel bazelisk': { subcommands: { run: { tasks: true } } },
  'bundle bundler': { subcommands: { exec: IN_ENVIRONMENT, 'install add update remove': CHANGES } },
  rails: { subcommands: { 'runner r': { follow: (call) => call.command.kinds.push('inline-code') } } },
  'rbenv pyenv asdf': { subcommands: { exec: IN_ENVIRONMENT } },
  mise: {
    chdir: '-C --cd',
    subcommands: {
      'run r': { tasks: true },
      'use u self-update upgrade up uninstall implode prune set unset settings plugins activate install i': {},
      '*': { follow: miseTask },
      'exec x': { values: '-c', aliases: '-c --command', follow: miseExec },
    },
  },
};

function uvRun(call: Invocation): void {
  const [first = ''] = call.operands;
  if (call.has('--with') || /^https?:/.test(first)) runFetched(call);
  else if (call.has('-m --module')) call.run(['python', '-m', ...call.operands]);
  else if (first.endsWith('.py') || first === '-') runCodeFile(call, call.operands);
  else call.run(call.operands, { installed: true });
}

/** The word may name a task of the project, which needs no rule of its own. */
function runTaskOrProgram(call: Invocation): void {
  const isInterpreter = /^(python|sh|bash)/.test(call.operands[0] ?? '');
  call.run(call.operands, { incidental: !isInterpreter });
}

function goRun(call: Invocation): void {
  const [target = ''] = call.operands;
  if (target.includes('@')) runFetched(call);
  else if (/^[./]|\.go$/.test(target)) call.run(call.operands, { interpreted: true });
  // Without a version, a package is one that go.mod already names.
  else call.command.kinds.push('project-program');
}

function make(call: Invocation): void {
  if (call.operands.some((operand) => /^\.?SHELL(FLAGS)?=/.test(operand)))
    call.unknown('SHELL makes it run other code');
  if (call.valuesOf('-f --file').some((file) => file === '-' || file.startsWith('/dev/')))
    call.unknown('its makefile is piped in');
}

/** `mise lint` is `mise run lint`. */
function miseTask({ command, words }: Invocation): void {
  command.synonyms.push(['run', ...words]);
  if (soundsLikeDeploy(words[0] ?? '')) command.kinds.push('deploy-task');
}

function miseExec(call: Invocation): void {
  runScriptsAndStayJudged(call, call.valuesOf('-c'));
  call.run(call.afterDashes ?? [], { installed: true });
}
