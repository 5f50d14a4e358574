import { mkdtempSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { runProgram } from '../process/program.js';
import { OUT_OF_REACH, tolerate } from '../system/expected-errors.js';
import type { Move } from './copy.js';

/** The options of `cp`. File systems that can share blocks between files make the copy nearly free. */
export async function chooseCopyOptions(move: Move, platform = process.platform): Promise<string[]> {
  if (platform === 'linux') return ['-a', '--reflink=auto'];
  return platform === 'darwin' && (await canClone(move)) ? ['-c', '-pPR'] : ['-pPR'];
}

/** Where no clone can be made, `cp -c` may fail and copy nothing. So it is tried first. */
async function canClone({ from, to }: Move): Promise<boolean> {
  if (tolerate(OUT_OF_REACH, () => statSync(from).dev) !== statSync(to).dev) return false;
  const cwd = mkdtempSync(join(to, '.clone-'));
  try {
    writeFileSync(join(cwd, 'original'), '.');
    const { failure } = await runProgram('cp', ['-c', 'original', 'clone'], { cwd, env: { PATH: process.env.PATH } });
    return failure === undefined;
  } finally {
    rmSync(cwd, { recursive: true });
  }
}
