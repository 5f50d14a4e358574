import fc from 'fast-check';
import { expect, test } from 'vitest';
import { read } from './reading.js';

const RUNS = Number(process.env.PROPERTY_RUNS ?? 600);
const SEED = Number(process.env.PROPERTY_SEED ?? 1);

/** Each § becomes a word that no other line has. */
const SHAPES = [
  ...['- [ ] §', '- [ ] §', '- [ ] §', '- [x] §', '- [-] §', '- [ ] ~~§~~', '- [ ] § (deferred)', '- [ ] § (after 1)'],
  ...[
    '- [ ] 1. §',
    '- [ ] 1.1 §',
    '- [ ]* 1.2 §',
    '- [x] 2. §',
    '- [ ] 2.1 § [P]',
    '- [ ] T001 §',
    '1. [ ] §',
    '3) [x] §',
  ],
  ...[
    '- §',
    '- Note: §',
    '1. §',
    '- § ✅',
    '-[ ] §',
    '☐ §',
    '- [ ] Write a failing test §',
    '- [ ] T002 § (after T001)',
  ],
  ...[
    '§',
    '§:',
    '**§**',
    'Status: done §',
    '> §',
    '> - [ ] §',
    '[§]: link',
    '<b>§</b>',
    '<!-- § -->',
    '',
    '',
    '',
    '---',
  ],
  ...[
    '# §',
    '## §',
    '### §',
    '## Notes: §',
    '## Done: §',
    '## Later: §',
    '## Out of scope: §',
    '## Tasks: §',
    '## [ ] §',
  ],
  ...[
    '## Phase 1: §',
    '## Phase 2: §',
    '### Task 1: §',
    '### Task 2: §',
    '## 1. §',
    'Acceptance criteria: §:',
    '## Legend: §',
  ],
  ...['```\n- [ ] §\n```', '§\n===', '| Task | Status |\n|-|-|\n| § | done |\n| § | open |', '| § |\n|-|\n| § |'],
];
const shape = fc.tuple(fc.constantFrom('', '', '', '', '', ' ', '  ', '  ', '    ', '\t'), fc.constantFrom(...SHAPES));
const lists = fc.array(shape, { minLength: 1, maxLength: 14, size: 'max' }).map((shapes) => {
  const lines = shapes.flatMap(([indent, text]) => text.split('\n').map((line) => indent + line));
  return lines.map((line, index) =>
    line.replace('§', `W${String.fromCharCode(97 + Math.floor(index / 26), 97 + (index % 26))}q`),
  );
});

function readUnlessRefused(lines: string[]) {
  try {
    return read(lines.join('\n'));
  } catch (error) {
    expect(String(error)).toMatch(/^UsageError: list\.md:\d+: /);
    return undefined;
  }
}

const covers = ({ line, lastLine = line }, number: number) => line <= number && number <= lastLine;

test('every line of a list reaches an agent, is done, is shown as left out, or the list is refused with a line', () => {
  const seen = new Set<string>();
  fc.assert(
    fc.property(lists, (lines) => {
      const list = readUnlessRefused(lines);
      if (!list) return void seen.add('refused');
      const open = list.tasks.filter(({ done }) => !done);
      const told = open.map(({ text }) => list.introduction + text).join();
      const places = (tasks: typeof open) => tasks.map(({ id }) => list.origins.get(id).place());
      const [own, done] = [places(open), places(list.tasks.filter((task) => task.done))];
      const skipped = list.skipped.map(({ place }) => place());
      const unused = list.notes.filter((notes) => !open.some(({ id }) => notes.covers.includes(id)));
      for (const [index, line] of lines.entries()) {
        const word = /W..q/.exec(line)?.[0];
        if (!word) continue;
        const isIn = (some) => some.some((place) => covers(place, index + 1));
        const fate = Object.entries({
          task: isIn(own) && told.includes(word),
          skipped: isIn(skipped),
          context: told.includes(word),
          done: isIn(done),
          unused: isIn(unused.flatMap((notes) => notes.places)),
        }).find(([, holds]) => holds)?.[0];
        expect(fate, `line ${index + 1}`).toBeDefined();
        seen.add(fate);
      }
    }),
    { numRuns: RUNS, seed: SEED },
  );
  expect([...seen].sort()).toEqual(['context', 'done', 'refused', 'skipped', 'task', 'unused']);
});

test('an open box never counts as done, unless it has parts and they are all ticked', () => {
  fc.assert(
    fc.property(lists, (lines) => {
      const list = readUnlessRefused(lines);
      if (!list) return;
      const shown = list.skipped.map(({ place }) => place());
      for (const { id } of list.tasks.filter(({ done }) => done)) {
        const { line, lastLine } = list.origins.get(id).place();
        const boxes = lines
          .slice(line - 1, lastLine)
          .flatMap((text, at) => (/\[[ x]\]|☐/.test(text) && !/^\s*#/.test(text) ? { text, number: line + at } : []));
        const last = boxes.filter(({ number }) => !shown.some((place) => covers(place, number))).at(-1);
        expect(last?.text ?? '[x]').toContain('[x]');
      }
    }),
    { numRuns: RUNS, seed: SEED },
  );
});
