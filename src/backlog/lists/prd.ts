// Ralph's prd.json.
import * as z from 'zod';
import { type Item, joinParts, type ReadList, section, titleOf } from './item.js';
import { anyId, anyLines, anyText, expectAt, type JsonFile } from './json.js';
import { chain } from './stages.js';

const criterion = z.union([z.string(), z.unknown().transform((value) => JSON.stringify(value))]);
const prd = z.object({
  description: anyText.catch(null),
  userStories: z.array(
    z.object({
      id: anyId,
      title: z.string(),
      description: anyText,
      acceptanceCriteria: z.union([z.string(), z.array(criterion)]).nullish(),
      notes: anyLines.catch(null),
      priority: z.union([z.number(), z.string()]).nullish(),
      passes: z.boolean().nullish(),
    }),
  ),
});

const NAMED_PRIORITIES = ['critical', 'high', 'medium', 'low'];

export function readPrd(file: JsonFile): ReadList {
  const { description, userStories } = expectAt(file, [], prd);
  const items = userStories
    .map((story, index) => ({ story, index, rank: rankOf(story.priority) }))
    .sort((a, b) => a.rank - b.rank)
    .map(
      ({ story, index }): Item => ({
        id: story.id,
        title: titleOf(story.title),
        text: joinParts(
          story.title,
          story.description,
          section('Acceptance criteria', story.acceptanceCriteria),
          section('Notes', story.notes),
        ),
        needs: [],
        done: story.passes === true,
        place: () => file.placeOf(['userStories', index]),
      }),
    );
  return {
    format: 'prd.json',
    introduction: description?.trim() ?? '',
    items: chain(items, 'Ralph takes the stories one by one, by priority'),
  };
}

/** A number, `P1` or a word. A story without any goes last. */
function rankOf(priority: number | string | null | undefined): number {
  if (typeof priority === 'number') return priority;
  const named = NAMED_PRIORITIES.indexOf(priority?.toLowerCase() ?? '');
  return named === -1 ? Number(/\d+(\.\d+)?/.exec(priority ?? '')?.[0] ?? Number.MAX_SAFE_INTEGER) : named;
}
