import { realpathSync } from 'node:fs';
import { delimiter, dirname, join } from 'node:path';
import { SECOND } from '../../core/duration.js';
import type { Environment } from '../../core/layout.js';
import { runProgram } from '../../process/program.js';
import { OUT_OF_REACH, tolerate } from '../../system/expected-errors.js';
import { entriesOf } from '../files/search.js';
import { findProgram } from '../tools.js';
import { registriesIn } from './registry-files.js';

interface Question {
  /** Files that show that a project uses this package manager. */
  signs: string[];
  /** The command that prints its registries, given the program's path. */
  ask(program: string): string[];
  program: string;
}

/** Pip keeps its packages on another host than its index, unless a mirror is set. */
const ASK_PIP = `
from pip._internal.commands import create_command
from pip._internal.models.index import PyPI
options, _ = create_command('install').parse_args([])
print(options.index_url, *options.extra_index_urls)
if options.index_url == PyPI.simple_url: print('https://' + PyPI.file_storage_domain)`;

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
  { program: 'go', signs: ['go.mod'], ask: (go) => [go, 'env', 'GOPROXY', 'GOSUMDB'] },
  { program: 'mvn', signs: ['pom.xml', 'build.gradle', 'build.gradle.kts'], ask: printSuperPom },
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
  const answers = (names.size === 0 ? QUESTIONS : used).map(async ({ program, ask }) => {
    const found = findProgram(program, path);
    const [file, ...args] = found === undefined ? [] : (tolerate(OUT_OF_REACH, () => ask(found)) ?? []);
    const answer = file === undefined ? '' : (await runProgram(file, args, options)).stdout.toString();
    // Go names its checksum database without a scheme.
    return program === 'mvn'
      ? registriesIn(answer, /<url>/)
      : registriesIn(answer.replace(/^[\w-]+(\.[\w-]+)+$/gm, 'https://$&'));
  });
  return (await Promise.all(answers)).flat();
}

/** Maven's default repository stands in the POM that all others extend, which is in one of its jars. */
function printSuperPom(mvn: string): string[] {
  const lib = join(dirname(realpathSync(mvn)), '../lib');
  const jar = entriesOf(lib).find(({ name }) => name.startsWith('maven-model-builder'));
  return jar ? ['unzip', '-p', join(lib, jar.name), '*/pom-4.0.0.xml'] : [];
}
