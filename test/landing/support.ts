import { lstatSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { runFolder } from '../../src/journal/folders.js';
import { listRuns } from '../../src/journal/overview.js';
import { cleanRuns } from '../../src/landing/clean.js';
import { openEndedRun } from '../../src/landing/ended-run.js';
import { mergeRun } from '../../src/landing/merge.js';
import { undoRun } from '../../src/landing/undo.js';
import { openRepository } from '../../src/workspace/branches.js';
import { chaperone } from '../support/cli.js';
import { fakeProject } from '../support/fake-agent.js';
import { writeFiles } from '../support/temp.js';

/** Ten numbered lines, some of them replaced. */
export const lines = (changed: Record<number, string> = {}) =>
  Array.from({ length: 10 }, (_unused, at) => `${changed[at + 1] ?? at + 1}\n`).join('');

/** An agent that writes these files and stops. */
export const writing = (files) => async (agent) => {
  await agent.edit(files);
  await agent.stop();
};

export function landingProject(files: Record<string, string> = {}) {
  const place = fakeProject({ 'a.txt': lines(), ...files });
  const { project, env, state, sh } = place;
  const ended = ({ runId }) => openEndedRun(runFolder(state, runId), env);
  /** Without the trials, which cost more than the rest of a run, unless the flags ask for them. */
  const run = (script, flags = {}, host = {}) => place.run(script, { trials: false, ...flags }, host);
  return {
    ...place,
    ...{ ended, run },
    repository: () => openRepository(project, env),
    merge: async (result, options = {}) => mergeRun(await ended(result), { folder: project, ...options }, { env }),
    undo: async (result, options = {}) => undoRun(await ended(result), { folder: project, ...options }, { env }),
    clean: (options = {}) => cleanRuns(listRuns(state), options, env),
    inWorktree: (changes, flags = {}) => run(writing(changes), { worktree: true, ...flags }),
    write: (changes) => writeFiles(project, changes),
    commit(changes) {
      writeFiles(project, changes);
      sh('git add -A && git commit -qm later');
    },
    cli: (args: string[], more = {}) => chaperone(args, { cwd: project, env: { ...env, ...more } }),
    /** The branch, the index and the files. */
    standing: () => sh('git rev-parse HEAD; git ls-files --stage; git status --porcelain -uall; git diff'),
  };
}

/** An agent that runs a shell line as one call, and then has the model think. Until its next call, all is the user's. */
export async function act(agent, sh: (line: string) => string, line: string) {
  await agent.within(() => sh(line));
  await agent.endReply();
}

/** All that `undo` may change: HEAD, the branches, the index, the stash, and each file and folder with its mode. */
export function wholeState(project: string, sh: (line: string) => string) {
  const files: Record<string, string> = {};
  function visit(folder: string) {
    for (const name of readdirSync(join(project, folder))) {
      const path = join(folder, name);
      if (name === '.git' || name === 'acceptance') continue;
      const stats = lstatSync(join(project, path));
      const content = stats.isFile() ? readFileSync(join(project, path), 'utf8') : '';
      files[path] = `${stats.mode.toString(8)} ${content}`;
      if (stats.isDirectory()) visit(path);
    }
  }
  visit('.');
  const git = sh(
    'git branch --show-current; git show-ref --head --heads; git ls-files --stage; git stash list --format=%H | sort',
  );
  return { files, git };
}
