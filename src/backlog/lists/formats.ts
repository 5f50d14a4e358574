// Which reader a list goes to. The file's ending decides the syntax, and the content decides the format.
import { extname } from 'node:path';
import { isMapping } from '../../config/problem.js';
import { parseYaml } from '../../config/yaml.js';
import { parseObject } from '../../core/fields.js';
import { decodeText } from '../../system/decode-text.js';
import { readBeads } from './beads.js';
import type { ListFile } from './file.js';
import { readGithubIssues } from './github.js';
import { fault, type ReadList } from './item.js';
import { openJson } from './json.js';
import { refuseLargeFile, refuseManyLines, type Syntax } from './limits.js';
import { readMarkdown } from './markdown/read.js';
import { readOwnList } from './own.js';
import { readPrd } from './prd.js';
import { readTaskMaster, tagsOf } from './task-master.js';

const SYNTAX_BY_ENDING: Record<string, Syntax> = {
  '.yaml': 'YAML',
  '.yml': 'YAML',
  '.json': 'JSON',
  '.jsonl': 'JSON',
  '.md': 'Markdown',
  '.markdown': 'Markdown',
};

export function readFormat({ name, bytes }: ListFile, tag: string | undefined): ReadList {
  const text = decodeText(name, bytes);
  if (text.trim() === '') throw fault({ file: name, line: 1 }, 'the list is empty');
  const syntax = SYNTAX_BY_ENDING[extname(name).toLowerCase()] ?? syntaxOf(text);
  refuseLargeFile(name, bytes, syntax);
  if (syntax === 'JSON') return readJsonFormat(name, text, tag);
  if (syntax === 'YAML') return readOwnList(name, parseYaml(name, bytes));
  refuseManyLines(name, text);
  return readMarkdown(name, text);
}

/** For standard input, and for a file with another ending. */
function syntaxOf(text: string): Syntax {
  if (/^\s*(?:(?:```|\/\/).*\n\s*)?(?:\{|\[\s*\{|\[\s*\]\s*$)/.test(text)) return 'JSON';
  // "Tasks:" may also head a checklist.
  return /^["']?tasks["']?\s*:(?!\s*(?:[-*+]|\d+[.)])\s*\[.?\])/im.test(text) ? 'YAML' : 'Markdown';
}

function readJsonFormat(file: string, text: string, tag: string | undefined): ReadList {
  const start = { file, line: 1 };
  if (/^\s*(?:```|\/\/|#)/.test(text)) throw fault(start, 'a fence or a comment is no part of JSON; remove it');
  const [first = '', second] = text.trim().split('\n', 2);
  const row = parseObject(first);
  if (row && (second !== undefined || ('id' in row && 'title' in row && !('tasks' in row))))
    return readBeads(file, text);
  const json = openJson(file, text);
  const { value } = json;
  if (Array.isArray(value)) return readGithubIssues(json);
  const { userStories, tasks } = isMapping(value) ? value : {};
  if (userStories !== undefined) return readPrd(json);
  const isOwn =
    Array.isArray(tasks) && tasks.some((task) => typeof task === 'string' || (isMapping(task) && 'task' in task));
  if (isOwn) return readOwnList(file, parseYaml(file, Buffer.from(text)));
  if (Array.isArray(tasks) || tagsOf(value).length > 0) return readTaskMaster(json, tag);
  throw fault(start, 'this JSON has neither "tasks" nor "userStories". See docs/lists.md for the formats');
}
