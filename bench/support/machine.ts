import { execFileSync } from 'node:child_process';
import { arch, availableParallelism, cpus, loadavg, release, totalmem, type } from 'node:os';
import { fileURLToPath } from 'node:url';
import { packagePath, readManifest } from '../../src/config/package.js';

export const CLI = packagePath('dist/cli.js');
export const CLAUDE = packagePath('node_modules/.bin/claude');

/** The bundle of bench/NAME.ts. */
export function programPath(name: string): string {
  return fileURLToPath(new URL(`${name}.mjs`, import.meta.url));
}

export function claudeVersion(): string | undefined {
  return /[\d.]+/.exec(execFileSync(CLAUDE, ['--version'], { env: {}, encoding: 'utf8' }))?.[0];
}

export function describeMachine(): string {
  const memory = `${Math.round(totalmem() / 2 ** 30)} GB`;
  return [
    `Chaperone ${readManifest().version}, Claude Code ${claudeVersion()}, Node ${process.versions.node}.`,
    `${type()} ${release()} ${arch()}, ${availableParallelism()} cores (${cpus()[0]?.model}), ${memory};`,
    `load ${loadavg()[0]?.toFixed(1)} at the start.`,
  ].join(' ');
}
