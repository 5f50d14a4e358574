// What the soak's person does with git.
import type { Stage } from '../support/stage.js';
import { sh } from './project.js';

export const BRANCH = 'night';
/** Marks the person's own moves in the branch's reflog. */
export const BY_HAND = 'by hand';

/** Main moves by a change that fits every task, conflicts with some, or fails the check together with some. */
export const MAIN_CHANGES = {
  apart: 'true',
  conflicting: 'echo $name >> shared',
  clashing: 'mkdir -p seats; echo $(($(ls seats | wc -l) + 1)) > seats/$name',
};

export function moveMain(stage: Stage, name: string, change: string): void {
  sh(stage, `name=${name}; mkdir -p people; echo $name > people/$name; ${change}; git add -A; git commit -qm $name`);
}

/**
 * Adds a commit as from another checkout, so the project's own stays as it is. With `buildsOnTask`, it also changes a
 * task's file, and no longer fits once that task is dropped or revised.
 */
export function commitOnBranch(stage: Stage, name: string, buildsOnTask: boolean): void {
  sh(
    stage,
    `export GIT_INDEX_FILE="$BENCH_ROOT/index"
    put() { git update-index --add --cacheinfo "100644,$(git hash-object -w --stdin),$1"; }
    for try in 1 2 3 4 5; do
      tip=$(git rev-parse ${BRANCH}); git read-tree $tip
      echo ${name} | put people/${name}
      part=$(git ls-files parts | tail -n 1)
      if ${buildsOnTask} && [ -n "$part" ]; then (git show "$tip:$part"; echo ${name}) | put "$part"; fi
      commit=$(git commit-tree -p $tip -m ${name} $(git write-tree))
      git update-ref -m '${BY_HAND}' refs/heads/${BRANCH} $commit $tip && exit
      # A git that was killed has left its lock, and git's message tells a person to remove it.
      [ $try -lt 4 ] || rm -f .git/refs/heads/${BRANCH}.lock
      sleep 1
    done
    exit 1`,
  );
}

/** Every file, the index and HEAD. */
export function describeCheckout(stage: Stage): string {
  const files = 'find . -path ./.git -prune -o -type f -exec cksum {} + | sort';
  return sh(stage, `git rev-parse HEAD; cksum .git/HEAD .git/index; ${files}`).join('\n');
}
