// Backlog.md: a folder of task files, or one of them.
import { basename } from 'node:path';
import type { ListFile } from '../file.js';
import { fault, type Item, isOpen, type ReadList, type Skipped } from '../item.js';
import { describeParent, resolveParents } from '../parents.js';
import { boardOf, type Card, readCard } from './cards.js';
import type { TaskFolder } from './folder.js';

const FORMAT = 'Backlog.md';

export function readTaskFolder(name: string, { files, config }: TaskFolder): ReadList {
  const board = boardOf(config);
  const cards: Card[] = [];
  const skipped: Skipped[] = [];
  for (const file of files) {
    const card = readCard(file, board);
    const place: Skipped['place'] = () => ({ file: file.name, line: 1 });
    if (card) cards.push(card);
    else if (file.shelf === 'tasks') skipped.push({ title: basename(file.name), reason: 'is no task file', place });
  }
  if (cards.length === 0) {
    throw fault({ file: name, line: 1 }, 'a folder is a list only if it holds task files of Backlog.md. Name a file');
  }
  return { format: FORMAT, introduction: '', items: resolveParents(inBoardOrder(link(cards))), skipped };
}

/** The files beside it only tell whether what it waits for is done, and what its parent says. */
export function readSingleTask({ name, bytes, folder }: ListFile): ReadList {
  const board = boardOf(folder?.config);
  const files = folder?.files ?? [];
  const shelf = files.find((file) => basename(file.name) === basename(name))?.shelf ?? 'tasks';
  const card = readCard({ name, bytes, shelf }, board);
  if (!card) throw fault({ file: name, line: 1 }, 'this task has no id');
  const byId = new Map(
    files.toReversed().map((file) => [plainId(basename(file.name, '.md').split(' ')[0] ?? ''), file]),
  );
  const find = (id: string): Card | undefined => {
    const file = byId.get(plainId(id, card.id));
    return file && readCard(file, board);
  };
  const context = [...(card.context ?? []), ...card.parents.flatMap((id) => find(id) ?? []).flatMap(describeParent)];
  const item: Item = { ...card, context, needs: [] };
  const warnings: string[] = [];
  for (const { id } of isOpen(card) ? card.needs : []) {
    const needed = find(id);
    if (needed?.done) continue;
    if (needed && needed.skip?.holdsUp !== false) {
      item.skip ??= { reason: `waits for ${id}, which is not done. Name the folder to have both done`, holdsUp: true };
    } else {
      warnings.push(
        `${card.id} depends on ${id}, which ${needed?.skip?.reason ?? 'is not in the list'}. It starts without that.`,
      );
    }
  }
  return { format: FORMAT, introduction: '', items: [item], warnings };
}

/** Letter case and leading zeros do not count, and a bare number has the prefix of the task that names it. */
function plainId(id: string, namedBy = ''): string {
  const prefix = /^\d/.test(id) ? (/^[a-z]+-/i.exec(namedBy)?.[0] ?? '') : '';
  return `${prefix}${id}`.toLowerCase().replace(/(?<!\d)0+(?=\d)/g, '');
}

/** Gives each reference the id that its task has. The files come shelf by shelf, so a live task keeps its id. */
function link(cards: Card[]): Card[] {
  const byId = new Map<string, Card>();
  const named = cards.map((card, index) => {
    const twin = byId.get(plainId(card.id));
    if (!twin) byId.set(plainId(card.id), card);
    // The id of a draft or an archived task is given out again. Two live tasks with one id are refused later.
    const isHarmless = (twin?.done && card.done) || !['tasks', 'completed'].includes(card.shelf);
    return twin ? { ...card, id: isHarmless ? `${card.id} (${index + 1})` : twin.id } : card;
  });
  const idOf = (id: string, card: Card): string => byId.get(plainId(id, card.id))?.id ?? id;
  const listedBy = new Map(named.flatMap((card) => card.subtasks.map((id) => [idOf(id, card), card.id])));
  return named.map((card) => {
    const parents = [...card.parents.map((id) => idOf(id, card)), listedBy.get(card.id) ?? []].flat();
    const needs = card.needs.map(({ id, why }) => ({ id: idOf(id, card), why }));
    return { ...card, needs, parents: card.shelf.startsWith('archive/') ? [] : parents };
  });
}

/** As the board sorts a column. */
function inBoardOrder(cards: Card[]): Card[] {
  const { compare } = new Intl.Collator('en', { numeric: true, sensitivity: 'base' });
  return cards.toSorted((a, b) => a.ordinal - b.ordinal || a.priority - b.priority || compare(a.id, b.id));
}
