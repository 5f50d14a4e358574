// Any interleaving of the agent's and the user's work, and then an undo.
// CHAPERONE_UNDO_CASES sets the number of cases, and CHAPERONE_UNDO_SEED another seed.
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { act, landingProject, wholeState } from './support.js';

const CASES = Number(process.env.CHAPERONE_UNDO_CASES ?? 8);
const SEED = Number(process.env.CHAPERONE_UNDO_SEED ?? 1);

const FILES = ['a.txt', 'b.txt', 'new.txt', 'deep/c.txt'];

/** Shell lines, given a file, another file, and a line of text that nobody else writes. A line may well fail. */
const BY_BOTH = {
  append: 'mkdir -p deep; echo $line >> $file',
  remove: 'rm $file',
  chmod: 'chmod 600 $file; chmod 700 deep',
  mkdir: 'mkdir empty',
  stage: 'git add -A',
  commit: 'git add -A; git commit -m $line-commit',
  stash: 'git stash -u',
  pop: 'git stash pop',
  switch: 'if [ $(git branch --show-current) = main ]; then git switch other; else git switch main; fi',
};
const BY_AGENT = {
  ...BY_BOTH,
  overwrite: 'echo $line > $file',
  move: 'mv $file $other',
  discard: 'git checkout -- .; git clean -fd',
};

const stepOf = (who: string, kinds: string[]) =>
  fc.record({
    who: fc.constant(who),
    kind: fc.constantFrom(...kinds),
    file: fc.constantFrom(...FILES),
    other: fc.constantFrom(...FILES),
  });
const usersStep = stepOf('user', ['append', 'append', 'append', ...Object.keys(BY_BOTH)]);
const anyStep = fc.oneof(usersStep, stepOf('agent', ['append', ...Object.keys(BY_AGENT)]));
const stories = fc.record({
  before: fc.array(usersStep, { maxLength: 3 }),
  during: fc.array(anyStep, { minLength: 1, maxLength: 10, size: 'max' }),
  resumed: fc.option(
    fc.record({ between: fc.array(usersStep, { maxLength: 3 }), during: fc.array(anyStep, { maxLength: 4 }) }),
    {
      freq: 2,
    },
  ),
  after: fc.array(usersStep, { maxLength: 1 }),
});

/** Every text that the user can reach: in the files, the index, a branch, the stash, or a copy that undo has named. */
const reachable = (copies: string[]) => `cat ${[...FILES, ...copies].join(' ')} 2>/dev/null
  git rev-list --objects --no-object-names --indexed-objects --branches $(git stash list --format=%H) | git cat-file --batch`;

test('undo loses no line that the user wrote, and --redo returns to the state before it', {
  timeout: CASES * 60_000,
}, async () => {
  let undone = 0;
  const property = fc.asyncProperty(stories, async ({ before, during, resumed, after }) => {
    const { run, resume, undo, sh, project } = landingProject({ 'b.txt': 'b\n', 'deep/c.txt': 'c\n' });
    sh(
      'echo acceptance > .git/info/exclude; git switch -qc other; echo other >> b.txt; git commit -qam other; git switch -q main',
    );
    const state = () => wholeState(project, sh);
    const written = new Set<string>();
    let count = 0;

    function lineOf({ who, kind, file, other }) {
      const line = `${who}-${++count}-wrote`;
      if (who === 'user' && kind === 'append') written.add(line);
      if (who === 'user' && kind === 'remove')
        for (const text of sh(`cat ${file} 2>&1; true`).split('\n')) written.delete(text);
      return `file=${file} other=${other} line=${line}; { ${BY_AGENT[kind]}; } > /dev/null 2>&1; true`;
    }
    const asUser = (steps) => {
      for (const step of steps) sh(lineOf(step));
    };
    const playing = (steps) => async (agent) => {
      // The first change waits for the baseline, so all later steps fall into the run.
      await act(agent, sh, 'true');
      for (const step of steps) {
        if (step.who === 'user') asUser([step]);
        else await act(agent, sh, lineOf(step));
      }
      await agent.stop();
    };

    asUser(before);
    let result = await run(playing(during));
    if (resumed) {
      asUser(resumed.between);
      result = await resume(result.runId, playing(resumed.during));
    }
    expect(result.verdict, result.trigger).toBe('PASS');
    asUser(after);

    let beforeUndo = state();
    async function tryUndo() {
      beforeUndo = state();
      const tried = await undo(result).catch((error) => void expect(error.message).toContain('Switch back first'));
      if (!tried || tried.outcome === 'changed_since') expect(state()).toEqual(beforeUndo);
      return tried;
    }
    let outcome = await tryUndo();
    if (!outcome) {
      asUser([{ who: 'user', kind: 'switch' }]);
      outcome = await tryUndo();
    }
    if (!outcome || outcome.outcome === 'changed_since') return;
    undone += 1;
    const copies = outcome.notes.flatMap((note) => / is in (\/.*)/.exec(note)?.[1] ?? []);
    const texts = sh(reachable(copies));
    expect([...written].filter((line) => !texts.includes(line))).toEqual([]);

    // Only a pop or a switch of the user's can bring the agent's text into a file that is theirs alone.
    const all = [...during, ...(resumed?.between ?? []), ...(resumed?.during ?? []), ...after];
    if (!all.some(({ who, kind }) => who === 'user' && (kind === 'pop' || kind === 'switch'))) {
      const left = Object.entries(state().files).filter(([, content]) => content.includes('agent-'));
      expect(left.filter(([path]) => !outcome.notes.some((note) => note.startsWith(`${path} `)))).toEqual([]);
    }

    expect((await undo(result, { redo: true })).outcome).not.toBe('changed_since');
    expect(state()).toEqual(beforeUndo);
  });
  await fc.assert(property, { seed: SEED, numRuns: CASES, includeErrorInReport: true, endOnFailure: true });
  expect(undone).toBeGreaterThan(CASES / 2);
});
