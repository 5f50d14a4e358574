// Ralph's prd.json. Ralph's agent reads the whole file, so people add what fields they like.
import * as z from 'zod';
import { isMapping } from '../../config/problem.js';
import { asFields, asList, type Fields } from '../../core/fields.js';
import { type Item, isOpen, joinParts, type ReadList, section, titleOf } from './item.js';
import { anyId, anyText, expectAt, type JsonFile } from './json.js';
import { NEED_FIELDS, readNeeds } from './need-fields.js';
import { checkIds, inStartOrder, refuseCycle } from './order.js';
import { describeOtherFields, describeValue } from './other-fields.js';
import { takeOutSkipped } from './skips.js';
import { chain } from './stages.js';
import { fieldsOfState, STATE_FIELDS, stateOfRow, stateOfWord } from './states.js';

const story = z.looseObject({
  id: anyId,
  title: z.string(),
  description: anyText,
  acceptanceCriteria: z.union([z.string(), z.array(z.unknown())]).nullish(),
  priority: z.union([z.number(), z.string()]).nullish(),
});

const STORY_FIELDS = [...Object.keys(story.shape), ...STATE_FIELDS, ...NEED_FIELDS];
const NAMED_PRIORITIES = ['critical', 'high', 'medium', 'low'];

/** Undefined for JSON of another format. */
export function storiesKeyOf(value: unknown): string | undefined {
  const root = asFields(value);
  if (root.userStories !== undefined) return 'userStories';
  if ('tasks' in root) return areStories(asList(root.tasks).map(asFields)) ? 'tasks' : undefined;
  return ['user_stories', 'stories'].find((key) => Array.isArray(root[key]));
}

/** Some loops call their stories `tasks`, as Task Master does. Only those have `passes`, and no subtasks. */
function areStories(rows: Fields[]): boolean {
  return rows.length > 0 && rows.every((row) => 'passes' in row && !('subtasks' in row));
}

export function readPrd(file: JsonFile, storiesKey: string): ReadList {
  const root = asFields(file.value);
  const ranked = expectAt(file, [storiesKey], z.array(story))
    .map((row, index) => ({ item: itemOf(file, [storiesKey, index], row), rank: rankOf(row.priority) }))
    .sort((a, b) => a.rank - b.rank);
  // The chain is made of what is left, so that it reaches past a story that waits for a skipped one.
  const { items, skipped, warnings } = takeOutSkipped(checkIds(ranked.map(({ item }) => item)));
  refuseCycle(items);
  const about = describeOtherFields(root, [storiesKey, 'description', 'branchName', '$schema']);
  return {
    format: 'prd.json',
    introduction: joinParts(describeValue(root.description), ...about),
    items: chain(inStartOrder(items), 'Ralph takes the stories one by one, by priority'),
    skipped,
    warnings,
  };
}

function itemOf(file: JsonFile, keyPath: [string, number], row: z.infer<typeof story>): Item {
  const { id, title, description, acceptanceCriteria: criteria } = row;
  const place: Item['place'] = () => file.placeOf(keyPath);
  const lines = Array.isArray(criteria) ? criteria.map(describeCriterion) : criteria;
  const item: Item = {
    id,
    title: titleOf(title),
    text: joinParts(title, description, section('Acceptance criteria', lines)),
    context: describeOtherFields(row, STORY_FIELDS),
    needs: [],
    ...fieldsOfState(stateOfRow(row, place)),
    place,
  };
  return isOpen(item) ? { ...item, needs: readNeeds(file, keyPath, row) } : item;
}

/** A criterion's own flag becomes a box, so the story's key stays when it is ticked. */
function describeCriterion(criterion: unknown): string {
  if (!isMapping(criterion)) return typeof criterion === 'string' ? criterion : describeValue(criterion);
  const entries = Object.entries(criterion);
  const isFlag = ([key, value]: [string, unknown]): boolean => typeof value === 'boolean' || STATE_FIELDS.includes(key);
  const isMet =
    [...STATE_FIELDS, 'met', 'checked'].some((key) => criterion[key] === true) ||
    stateOfWord(describeValue(criterion.status)) === 'done';
  const words = entries.filter((entry) => !isFlag(entry)).flatMap(([, value]) => describeValue(value) || []);
  return `[${isMet ? 'x' : ' '}] ${words.join(': ')}`;
}

/** A number, `P1` or a word. A story without any goes last. */
function rankOf(priority: number | string | null | undefined): number {
  if (typeof priority === 'number') return priority;
  const named = NAMED_PRIORITIES.indexOf(priority?.toLowerCase() ?? '');
  return named === -1 ? Number(/\d+(\.\d+)?/.exec(priority ?? '')?.[0] ?? Number.MAX_SAFE_INTEGER) : named;
}
