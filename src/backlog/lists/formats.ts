// Which reader a list goes to. The file's ending decides the syntax, and the content decides the format.
import { isMapping } from '../../config/problem.js';
import { asFields, type Fields, parseObject } from '../../core/fields.js';
import { decodeText } from '../../system/decode-text.js';
import { readSingleTask, readTaskFolder } from './backlog-md/read.js';
import { isTaskFile } from './backlog-md/task-file.js';
import { readBeads } from './beads/read.js';
import type { ListFile } from './file.js';
import { readGithubIssues } from './github.js';
import { fault, PLAN_HINT, type Place, type ReadList } from './item.js';
import { openJson } from './json.js';
import { refuseLargeFile, refuseManyLines } from './limits.js';
import { readMarkdown } from './markdown/read.js';
import { readOwnList, readOwnYaml } from './own.js';
import { readPrd, storiesKeyOf } from './prd.js';
import { syntaxOf } from './syntax.js';
import { readTaskMaster } from './task-master/read.js';
import { type TagChoice, tagsOf } from './task-master/tags.js';

export function readFormat(file: ListFile, tag: string | undefined): ReadList {
  const { name, bytes, folder } = file;
  if (folder?.isList) return readTaskFolder(name, folder);
  const syntax = syntaxOf(file);
  refuseLargeFile(name, bytes, syntax);
  const text = decodeText(name, bytes);
  if (text.trim() === '') throw fault({ file: name, line: 1 }, 'the list is empty');
  if (syntax === 'JSON') return readJsonFormat(name, text, { wanted: tag, current: file.currentTag });
  if (syntax === 'YAML') return readOwnYaml(name, bytes);
  refuseManyLines(name, text);
  return isTaskFile(text) ? readSingleTask(file) : readMarkdown(name, text);
}

function readJsonFormat(file: string, text: string, tags: TagChoice): ReadList {
  const start = { file, line: 1 };
  if (/^\s*(?:```|\/\/|#)/.test(text)) throw fault(start, 'a fence or a comment is no part of JSON; remove it');
  const [first = '', second] = text.trim().split('\n', 2);
  const row = parseObject(first);
  if (row && (second !== undefined || ('id' in row && 'title' in row && !('tasks' in row))))
    return readBeads(file, text);
  const json = openJson(file, text);
  const { value } = json;
  if (Array.isArray(value)) {
    refuseOtherRows(start, asFields(value[0]));
    return readGithubIssues(json);
  }
  const storiesKey = storiesKeyOf(value);
  if (storiesKey) return readPrd(json, storiesKey);
  const { tasks } = asFields(value);
  const isOwn =
    Array.isArray(tasks) && tasks.some((task) => typeof task === 'string' || (isMapping(task) && 'task' in task));
  if (isOwn) return readOwnList(file, { value, text, lineOf: (keyPath) => json.placeOf(keyPath).line });
  if (Array.isArray(tasks) || tagsOf(value).length > 0) return readTaskMaster(json, tags);
  throw fault(
    start,
    `this JSON has neither "tasks" nor "userStories". See docs/lists.md for the formats. ${PLAN_HINT}`,
  );
}

/** A bare list is read as GitHub's issues, whose message would mislead whoever gave another tool's rows. */
function refuseOtherRows(start: Place, row: Fields): void {
  if ('issue_type' in row) throw fault(start, 'give the issues of beads one a line, as `bd export` writes them');
  if ('passes' in row) throw fault(start, `put these stories under the key "userStories". ${PLAN_HINT}`);
}
