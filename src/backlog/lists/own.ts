// Chaperone's own format. It is the only one that can set checks or settings.
import * as z from 'zod';
import { layerShape } from '../../config/schema.js';
import { listOf, nonBlank, textOrNumber } from '../../config/values.js';
import { conform, parseYaml, type YamlFile } from '../../config/yaml.js';
import type { SettingsInput } from '../../core/settings.js';
import { type Item, type ReadList, section, titleOf } from './item.js';
import { needsIn } from './need-fields.js';
import { refuseUnquoted } from './own-quotes.js';

interface OwnTask {
  id?: string | null;
  title?: string | null;
  task: string;
  needs?: string[] | null;
  done?: boolean | null;
}

function listSchema(): z.ZodType<{ introduction?: string | null; tasks: (string | OwnTask)[] }> {
  // The backlog chooses these three.
  const { worktree, base, artifacts, ...settings } = layerShape();
  const task = z.strictObject({
    id: textOrNumber().nullish().describe('What `needs` and `--retry` call it. Default: its position, from 1.'),
    title: nonBlank().nullish().describe("What reports call it. Default: the task's first line."),
    task: nonBlank().describe('What the agent is to do.'),
    needs: listOf(textOrNumber()).nullish().describe('The ids of the tasks that must be merged first.'),
    done: z.boolean().nullish().describe('It is done already. Default: false.'),
    ...settings,
  });
  return z.strictObject({
    introduction: z.string().nullish().describe('What every task is told first.'),
    tasks: z.array(z.union([nonBlank(), task])).describe('Each is its text, or a mapping that may hold settings.'),
  });
}

export function readOwnYaml(path: string, bytes: Uint8Array): ReadList {
  const file = parseYaml(path, bytes);
  refuseUnquoted(path, file);
  return readOwnList(path, file);
}

export function readOwnList(path: string, file: YamlFile<unknown>): ReadList {
  const { introduction, tasks } = conform(path, file, listSchema()).value;
  const labels = new Set(tasks.map((entry) => (typeof entry === 'string' ? undefined : entry.id?.trim())));
  // "#2" is the task with that very id, or else task 2.
  const idOf = (need: string): string => (labels.has(need) ? need : need.replace(/^#/, ''));
  const items = tasks.map((entry, index): Item => {
    const { id, title, task, needs, done, ...rest }: OwnTask = typeof entry === 'string' ? { task: entry } : entry;
    const settings = Object.entries(rest).filter(([, value]) => value !== null && value !== undefined);
    return {
      id: id?.trim() ?? String(index + 1),
      title: titleOf(title ?? task),
      text: task.trim(),
      context: title && !task.includes(title.trim()) ? [section('Title', title)] : [],
      needs: needsIn('needs', (needs ?? []).map(idOf)),
      done: done === true,
      ...(settings.length > 0 && { settings: Object.fromEntries(settings) as SettingsInput }),
      place: () => ({ file: path, line: file.lineOf(['tasks', index]) }),
    };
  });
  return { format: "Chaperone's own", introduction: introduction?.trim() ?? '', items };
}

/** For editors. */
export function backlogJsonSchema(): object {
  return { title: 'Chaperone backlog', ...z.toJSONSchema(listSchema(), { io: 'input', target: 'draft-7' }) };
}
