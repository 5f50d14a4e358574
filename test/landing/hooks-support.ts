import { chmodSync } from 'node:fs';
import { join } from 'node:path';
import { defaultSettings } from '../../src/config/defaults.js';
import { commitHooks } from '../../src/landing/hooks.js';
import { landOnCommit } from '../../src/landing/land.js';
import { loadPolicy } from '../../src/policy/load.js';
import { gitText } from '../../src/workspace/git.js';
import { scratchCommit } from '../../src/workspace/merge-trees.js';
import { toGitPath } from '../../src/workspace/paths.js';
import { editTree } from '../../src/workspace/trees.js';
import { landingProject } from './support.js';

export const script = (lines: string) => `#!/bin/sh\n${lines}\n`;

/** A project on which changes are offered as works. They need no run. */
export async function hookedProject(files: Record<string, string> = {}) {
  const place = landingProject(files);
  const { project, env, sh, write } = place;
  const repository = await place.repository();
  const { name, sources } = loadPolicy('balanced');
  const terms = {
    ...{ project, prefix: '', checks: ['true'], secretVariables: [], protect: [] },
    settings: { ...defaultSettings(), sandbox: false },
    policy: { name, sources },
  };

  /** A file that is null is removed. */
  async function offer(changes: Record<string, string | null>, options = {}) {
    const { settings, hasLanded, check, branch = 'main' } = options;
    const base = sh('git rev-parse HEAD');
    const edits = [];
    for (const [path, input] of Object.entries(changes)) {
      const id = input !== null && (await gitText(['hash-object', '-w', '--stdin'], { ...repository, input }));
      edits.push({ path: toGitPath(path), before: `100644 ${base}`, after: id ? `100644 ${id}` : undefined });
    }
    const tree = await editTree(repository, base, edits);
    const commit = await scratchCommit(repository, tree, base, 'Work\n\nChaperone-Run: r1\n');
    const works = [
      { commit, hasLanded, checkedTree: tree, terms: { ...terms, settings: { ...terms.settings, ...settings } } },
    ];
    const hooks = commitHooks({ repository, base, branch, works }, { env });
    return { tree, ...(await landOnCommit(base, { repository, works, hooks, check })) };
  }

  function hook(name: string, lines: string) {
    write({ [`.git/hooks/${name}`]: script(lines) });
    chmodSync(join(project, '.git/hooks', name), 0o755);
  }
  return { ...place, offer, hook };
}
