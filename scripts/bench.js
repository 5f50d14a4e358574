// Bundles the programs in bench/ and runs one of them: node scripts/bench.js bench|soak|replay|field [ARGS]
import { spawnSync } from 'node:child_process';
import { existsSync, readFileSync } from 'node:fs';
import { build } from 'esbuild';

// No package.json lies between this folder and the repository's, which is how packagePath() finds dist/.
const outdir = 'node_modules/.cache/chaperone-bench';
const [program, ...args] = process.argv.slice(2);

function refuse(message) {
  console.error(message);
  process.exit(2);
}

if (!['bench', 'soak', 'replay', 'field'].includes(program))
  refuse('usage: node scripts/bench.js bench|soak|replay|field [ARGS]');
if (!existsSync('dist/cli.js')) refuse('dist/cli.js is missing: run `npm run build` first');

const { dependencies, devDependencies } = JSON.parse(readFileSync('package.json', 'utf8'));
await build({
  entryPoints: ['bench/*.ts'],
  outdir,
  outExtension: { '.js': '.mjs' },
  bundle: true,
  format: 'esm',
  platform: 'node',
  target: 'node20',
  external: Object.keys({ ...dependencies, ...devDependencies }),
  logLevel: 'warning',
});

process.exitCode = spawnSync(process.execPath, [`${outdir}/${program}.mjs`, ...args], { stdio: 'inherit' }).status ?? 1;
