// A bare repository that stands in for GitHub, with a stand-in for gh.
import { chmodSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { sh } from '../support/repository.js';
import { tempDir } from '../support/temp.js';

/** Adds a remote with this address, which git turns into a folder. */
export function addRemote(project: string, name: string, address: string) {
  const bare = tempDir();
  sh(
    project,
    `git init -q --bare -b main ${bare}; git config url.${bare}.insteadOf ${address}
    git remote add ${name} ${address}; git push -q ${name} main`,
  );
  return bare;
}

/** Changes `env`, so that git reaches only folders and `gh` is the stand-in. */
export function hostOn(project: string, env: Record<string, string>, address = 'https://github.com/team/app.git') {
  const bare = addRemote(project, 'origin', address);
  const bin = tempDir({
    gh: `#!/bin/sh\nexec '${process.execPath}' '${join(import.meta.dirname, 'gh.cjs')}' "$@"\n`,
    ssh: '#!/bin/sh\necho hostname github.com\n',
    state: JSON.stringify({ pulls: [], calls: [], failures: {} }),
  });
  for (const name of ['gh', 'ssh']) chmodSync(join(bin, name), 0o755);
  const file = join(bin, 'state');
  Object.assign(env, { PATH: `${bin}:${env.PATH}`, STAND_IN_GH: file, GIT_ALLOW_PROTOCOL: 'file' });
  const github = () => JSON.parse(readFileSync(file, 'utf8'));
  return {
    bare,
    github,
    onGitHub(change: (state) => void) {
      const state = github();
      change(state);
      writeFileSync(file, JSON.stringify(state));
    },
    remoteRefs: () => sh(bare, 'git show-ref'),
    /** A colleague runs this in a clone of the branch, and pushes. Gives the new tip. */
    asColleague: (branch: string, script: string) =>
      sh(tempDir(), `git clone -q -b ${branch} ${bare} .; ${script}; git push -qf origin HEAD; git rev-parse HEAD`),
  };
}

export const commitFile = (name: string) => `echo ${name} > ${name}; git add ${name}; git commit -qm 'Add ${name}'`;
