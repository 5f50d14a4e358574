// No row of a tracker's list is lost in silence.
import fc from 'fast-check';
import { expect, test } from 'vitest';
import type { ListFile } from '../../../src/backlog/lists/file.js';
import { readList } from '../../../src/backlog/lists/read.js';

const RUNS = Number(process.env.PROPERTY_RUNS ?? 100);
const SEED = Number(process.env.PROPERTY_SEED ?? 1);

interface Row {
  id: string;
  title: string;
  note: string;
  status: string;
  needs: string[];
  parent?: string;
}

const status = fc.constantFrom('open', 'open', 'open', 'closed', 'in_progress', 'blocked', 'deferred', 'cancelled');
const link = fc.option(fc.nat(), { freq: 2, nil: undefined });
/** The first row is open and free, so there is always a task. Links lead to earlier rows. */
const rows = fc.array(fc.record({ status, need: link, parent: link }), { maxLength: 12 }).map((drawn) =>
  [{ status: 'open', need: undefined, parent: undefined }, ...drawn].map(
    ({ status, need, parent }, index): Row => ({
      id: `task-${index}`,
      title: `Title ${index}.`,
      note: `Note ${index}.`,
      status,
      needs: need === undefined ? [] : [`task-${need % index}`],
      parent: parent === undefined || index < 2 ? undefined : `task-${1 + (parent % (index - 1))}`,
    }),
  ),
);

const file = (name: string, text: string): ListFile => ({ name, bytes: Buffer.from(text) });

function beadOf({ id, title, note, status, needs, parent }: Row): string {
  const links = [...needs.map((need) => [need, 'blocks']), ...(parent ? [[parent, 'parent-child']] : [])];
  const dependencies = links.map(([other, type]) => ({ depends_on_id: other, type }));
  return JSON.stringify({ id, title, status, comments: [{ text: note }], dependencies });
}

function cardOf({ id, title, note, status, needs, parent = '' }: Row): ListFile {
  const fields = `id: ${id}\ntitle: ${title}\nstatus: ${status}\ndependencies: [${needs}]\nparent_task_id: ${parent}`;
  return file(`${id}.md`, `---\n${fields}\n---\n## Notes\n${note}`);
}

const flat = (all: Row[]) => all.map(({ needs, parent, ...row }) => ({ ...row, dependencies: needs }));
const own = ({ id, title, note, needs }: Row) => ({ id, task: `${title}\n${note}`, needs });

const WRITERS: Record<string, (all: Row[]) => ListFile> = {
  beads: (all) => file('issues.jsonl', all.map(beadOf).join('\n')),
  'Task Master': (all) => file('tasks.json', JSON.stringify({ master: { tasks: flat(all) } })),
  'prd.json': (all) => file('prd.json', JSON.stringify({ userStories: flat(all) })),
  own: (all) => file('list.yaml', JSON.stringify({ tasks: all.map(own) })),
  'Backlog.md': (all) => ({
    ...file('tasks', ''),
    folder: { isList: true, files: all.map((row) => ({ ...cardOf(row), shelf: 'tasks' })) },
  }),
};

test.each(Object.keys(WRITERS))('each row of %s is a task with its notes, or is shown as skipped', (format) => {
  const hasParents = ['beads', 'Backlog.md'].includes(format);
  let accepted = 0;
  fc.assert(
    fc.property(rows, (all) => {
      let list: ReturnType<typeof readList>;
      try {
        list = readList(WRITERS[format](all));
      } catch (error) {
        // Only through a parent can links to earlier rows come round.
        expect(hasParents && String(error)).toMatch(/^UsageError: \S+:\d+: .*(wait for each other|only when its part)/);
        return;
      }
      accepted += 1;
      const shown = [...list.tasks, ...list.skipped].map(({ title }) => title);
      expect(shown.sort()).toEqual(all.map(({ title }) => title).sort());
      for (const { id, text } of list.tasks.filter(({ done }) => !done)) {
        const row = all.find((row) => row.id === id);
        const parent = hasParents ? all.find(({ id }) => id === row.parent) : undefined;
        for (const { note } of parent ? [row, parent] : [row]) expect(text).toContain(note);
        if (format !== 'own') expect(row.status).toMatch(/open|in_progress/);
      }
    }),
    { numRuns: RUNS, seed: SEED },
  );
  expect(accepted).toBeGreaterThan(RUNS / 2);
});
