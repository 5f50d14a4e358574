// Installs the locked dependencies unless they are there, so that a fresh clone needs no step of its own.
import { spawnSync } from 'node:child_process';
import { existsSync, readFileSync } from 'node:fs';

const read = (path) => JSON.parse(readFileSync(path, 'utf8'));
const { packages } = read('package-lock.json');
const { dependencies, devDependencies } = packages[''];

function isInstalled(name) {
  const folder = `node_modules/${name}`;
  return existsSync(`${folder}/package.json`) && read(`${folder}/package.json`).version === packages[folder].version;
}

if (!Object.keys({ ...dependencies, ...devDependencies }).every(isInstalled)) {
  // Under `npm install -g GIT_URL`, npm passes its own settings on, and they would make this install global too.
  const env = Object.fromEntries(
    Object.entries(process.env).filter(([name]) => !/^npm_config_(global|location|prefix|dry_run)$/i.test(name)),
  );
  const args = ['ci', '--include=dev', '--no-audit', '--no-fund'];
  process.exitCode = spawnSync('npm', args, { env, stdio: ['ignore', process.stderr, process.stderr] }).status ?? 1;
}
