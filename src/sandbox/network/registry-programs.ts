import { realpathSync } from 'node:fs';
import { delimiter, dirname, join } from 'node:path';
import { SECOND } from '../../core/duration.js';
import type { Environment } from '../../core/layout.js';
import { runProgram } from '../../process/program.js';
import { OUT_OF_REACH, tolerate } from '../../system/expected-errors.js';
import { entriesOf } from '../../system/look-at.js';
import { findProgram } from '../tools.js';
import { cargoRegistryIn, registriesIn } from './registry-files.js';

interface Question {
  /** Files that show that a project uses this package manager. */
  signs: string[];
  /** The command that prints its registries, given the program's path. */
  ask(program: string): string[];
  /** Finds them in what it prints. By default, every address is one. */
  read?(answer: string): string[];
  program: string;
}

/** Pip keeps its packages on another host than its index, unless a mirror is set. */
const ASK_PIP = `
from pip._internal.commands import create_command
from pip._internal.models.index import PyPI
options, _ = create_command('install').parse_args([])
print(options.index_url, *options.extra_index_urls)
if options.index_url == PyPI.simple_url: print('https://' + PyPI.file_storage_domain)`;

/** Poetry reads none of pip's settings, and its lock file does not name the default index. */
const ASK_PIP_DEFAULT = `
from pip._internal.models.index import PyPI
print(PyPI.simple_url, 'https://' + PyPI.file_storage_domain)`;

/** Go's own proxy sends large modules on to a storage service. With a mirror, that service stays closed. */
const ASK_GO = `
"$0" env GOPROXY GOSUMDB
own=$(GOENV=off GOPROXY= "$0" env GOPROXY)
case $own in https:*) case $("$0" env GOPROXY) in *"\${own%%,*}"*) echo storage.googleapis.com ;; esac ;; esac`;

const QUESTIONS: Question[] = [
  {
    program: 'npm',
    signs: ['package.json'],
    ask: (npm) => [npm, 'config', 'get', 'registry', '--no-update-notifier', '--logs-max=0'],
  },
  {
    program: 'python3',
    signs: ['pyproject.toml', 'requirements.txt', 'setup.py', 'Pipfile'],
    ask: (python) => [python, '-I', '-c', ASK_PIP],
  },
  { program: 'python3', signs: ['poetry.lock'], ask: (python) => [python, '-I', '-c', ASK_PIP_DEFAULT] },
  {
    program: 'go',
    signs: ['go.mod'],
    ask: (go) => ['/bin/sh', '-c', ASK_GO, go],
    // Go names its checksum database without a scheme.
    read: (answer) => registriesIn(answer.replace(/^[\w-]+(\.[\w-]+)+$/gm, 'https://$&')),
  },
  {
    program: 'cargo',
    signs: ['Cargo.toml'],
    // It names its registry when it does not find a crate.
    ask: (cargo) => ['/bin/sh', '-c', '"$0" info --offline no-such-crate 2>&1', cargo],
    read: cargoRegistryIn,
  },
  {
    program: 'mvn',
    signs: ['pom.xml', 'build.gradle', 'build.gradle.kts'],
    ask: printSuperPom,
    read: (answer) => registriesIn(answer, /<url>/),
  },
];

/**
 * The registries that the installed package managers use when no file of the project names one, each as `host:port`.
 * They are asked outside the project, so nothing that a command wrote can change the answer or be run.
 */
export async function askForRegistries(
  names: Set<string>,
  path: string[],
  env: Environment,
  signal: AbortSignal,
): Promise<string[]> {
  const used = QUESTIONS.filter(({ signs }) => signs.some((sign) => names.has(sign)));
  const options = { cwd: '/', env: { ...env, PATH: path.join(delimiter) }, signal, timeout: 20 * SECOND };
  const answers = (names.size === 0 ? QUESTIONS : used).map(async ({ program, ask, read = registriesIn }) => {
    const found = findProgram(program, path);
    const [file, ...args] = found === undefined ? [] : (tolerate(OUT_OF_REACH, () => ask(found)) ?? []);
    const answer = file === undefined ? '' : (await runProgram(file, args, options)).stdout.toString();
    return read(answer);
  });
  return (await Promise.all(answers)).flat();
}

/** Maven's default repository stands in the POM that all others extend, which is in one of its jars. */
function printSuperPom(mvn: string): string[] {
  const lib = join(dirname(realpathSync(mvn)), '../lib');
  const jar = entriesOf(lib).find(({ name }) => name.startsWith('maven-model-builder'));
  return jar ? ['unzip', '-p', join(lib, jar.name), '*/pom-4.0.0.xml'] : [];
}
