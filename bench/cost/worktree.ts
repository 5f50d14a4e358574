import { execFileSync } from 'node:child_process';
import { join } from 'node:path';
import { furnishWorktree } from '../../src/copies/worktree.js';
import { removeFolder } from '../../src/system/remove.js';
import { addWorktree } from '../../src/workspace/worktree.js';
import { describeSpread, type Measurement, median } from '../support/figures.js';
import { fill } from '../support/fill.js';
import { type Stage, withStage } from '../support/stage.js';

const COPIES = 5;
const LIMIT_MS = 3000;
const SOURCE = { folders: 20, files: 25, bytes: 4000 };
const DEPENDENCIES = { folders: 1500, files: 20, bytes: 10_000 };

async function timeCopies({ project, root, env }: Stage): Promise<{ own: number[]; plain: number[] }> {
  fill(join(project, 'src'), SOURCE);
  fill(join(project, 'node_modules'), DEPENDENCIES);
  execFileSync('/bin/sh', ['-c', 'git add -A && git commit -qm more && sync'], { cwd: project, env });
  async function time(folder: string, make: () => unknown): Promise<number> {
    const startedAt = performance.now();
    await make();
    const took = performance.now() - startedAt;
    await removeFolder(folder);
    execFileSync('sync');
    return took;
  }
  const [own, plain]: [number[], number[]] = [[], []];
  for (let count = 0; count < COPIES; count++) {
    const copy = join(root, `copy-${count}`);
    own.push(
      await time(copy, async () => {
        await addWorktree(project, copy, 'HEAD');
        await furnishWorktree({
          checkout: { cwd: project },
          root: copy,
          prefix: '',
          state: join(root, 'state'),
          checks: [],
          env,
        });
      }),
    );
    plain.push(await time(copy, () => execFileSync('cp', ['-pPR', join(project, 'node_modules'), copy])));
  }
  return { own, plain };
}

export async function measureWorktree(): Promise<Measurement> {
  const { own, plain } = await withStage({ files: { '.gitignore': 'node_modules\n' } }, timeCopies);
  return {
    rows: [
      {
        what: 'a worktree with 30,000 installed files, until it is ready',
        measured: describeSpread(own),
        target: { text: 'under 3 s', met: median(own) < LIMIT_MS },
      },
      { what: 'a plain `cp` of those files', measured: describeSpread(plain) },
    ],
    method: `The project has 500 committed files and a node_modules of 30,000 files and 300 MB. It is copied ${COPIES} times
      each way in turn, with the files in the system's cache.`,
  };
}
