// Words that YAML would cut off or take apart, for want of quotes.
import { isMapping, type KeyPath } from '../../config/problem.js';
import type { ParsedYaml } from '../../config/yaml.js';
import { asFields, asList } from '../../core/fields.js';
import { oneLine } from '../../core/text.js';
import { fault } from './item.js';

const WORDS = ['task', 'title'];
const NAMES = ['id', 'needs'];

export function refuseUnquoted(path: string, file: ParsedYaml): void {
  refuseCut(path, file, ['introduction'], true);
  const [, tasks] = Object.entries(asFields(file.value)).find(([key]) => key.toLowerCase() === 'tasks') ?? [];
  for (const [index, entry] of asList(tasks).entries()) {
    const keyPath = ['tasks', index];
    refuseCut(path, file, keyPath, true);
    if (!isMapping(entry)) continue;
    const keys = Object.keys(entry);
    if (keys.length === 1 && keys[0]?.toLowerCase() !== 'task') {
      const cause = `YAML reads "${oneLine(keys[0] ?? '', 60)}:" as a key. If this is the task's text, put it in quotes. Otherwise add "task:"`;
      throw fault({ file: path, line: file.lineOf(keyPath) }, cause);
    }
    for (const [key, value] of Object.entries(entry)) {
      const isWords = WORDS.includes(key.toLowerCase());
      if (!isWords && !NAMES.includes(key.toLowerCase())) continue;
      refuseCut(path, file, [...keyPath, key], isWords);
      for (const at of asList(value).keys()) refuseCut(path, file, [...keyPath, key, at], isWords);
    }
  }
}

/** In a sentence, even "the # of rows" may be meant, so a comment there must stand two spaces off. */
function refuseCut(path: string, { text, endOfPlain }: ParsedYaml, keyPath: KeyPath, isWords: boolean): void {
  const end = endOfPlain(keyPath);
  if (end === undefined) return;
  const after = isWords ? /(?:(?<=\S) # +\S|[ \t]*#\S|[ \t]*\n +#\d)/y : /[ \t]*#\S/y;
  after.lastIndex = end;
  if (!after.test(text)) return;
  throw fault(
    { file: path, line: text.slice(0, after.lastIndex).split('\n').length },
    'YAML drops the rest of this line from the # on. Put the text in quotes. If it is a comment, put two spaces before the # and one after it',
  );
}
