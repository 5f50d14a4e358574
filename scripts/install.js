// Installs the locked dependencies unless they are there, so that a fresh clone needs no step of its own.
import { spawnSync } from 'node:child_process';
import { existsSync, readFileSync } from 'node:fs';
import { localEnvironment } from './npm-environment.js';

const read = (path) => JSON.parse(readFileSync(path, 'utf8'));
const { packages } = read('package-lock.json');
const { dependencies, devDependencies } = packages[''];

function isInstalled(name) {
  const folder = `node_modules/${name}`;
  return existsSync(`${folder}/package.json`) && read(`${folder}/package.json`).version === packages[folder].version;
}

if (!Object.keys({ ...dependencies, ...devDependencies }).every(isInstalled)) {
  const args = ['ci', '--include=dev', '--no-audit', '--no-fund'];
  process.exitCode =
    spawnSync('npm', args, { env: localEnvironment, stdio: ['ignore', process.stderr, process.stderr] }).status ?? 1;
}
