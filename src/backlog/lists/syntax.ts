// Whether a list is YAML, JSON or Markdown.
import { extname } from 'node:path';
import { decodeForeignText } from '../../system/decode-text.js';
import type { ListFile } from './file.js';
import { MOST_BYTES, type Syntax } from './limits.js';
import { BOX_LINE, lengthOfFrontMatter } from './markdown/blocks.js';

const SYNTAX_BY_ENDING: Record<string, Syntax> = {
  '.yaml': 'YAML',
  '.yml': 'YAML',
  '.json': 'JSON',
  '.jsonl': 'JSON',
  '.md': 'Markdown',
  '.markdown': 'Markdown',
};

const TASKS_KEY = /^["']?tasks["']?\s*:/i;
const OWN_KEY = /^(?:["']?(?:tasks|introduction)["']?\s*:|\s*(?:-\s+)?task\s*:)/;
const ANY_KEY = /^["']?[\w$-]+["']?\s*:/;
/** A comment, the start of a document, or a fence that was copied along with it. */
const PREAMBLE = /^\s*(?:#|---|%YAML|```|$)/;

/** Without a known ending, the start of the content decides, so a list past its limit is never decoded whole. */
export function syntaxOf({ name, bytes }: ListFile): Syntax {
  const byEnding = SYNTAX_BY_ENDING[extname(name).toLowerCase()];
  if (byEnding) return byEnding;
  const text = decodeForeignText(bytes.subarray(0, MOST_BYTES.YAML));
  if (/^(?:(?:```|\/\/).*\n\s*)?(?:\{|\[\s*\{|\[\s*\]\s*$)/.test(text.trimStart())) return 'JSON';
  return isOwnYaml(text.trim().split('\n')) ? 'YAML' : 'Markdown';
}

/** "Tasks:" may also head a checklist or some bullets, and a Markdown list may quote YAML. */
function isOwnYaml(lines: string[]): boolean {
  const frontMatter = lengthOfFrontMatter(lines);
  if (frontMatter > 0 && frontMatter < lines.length) return false;
  const content = lines.filter((line) => !PREAMBLE.test(line));
  const at = content.findIndex((line) => TASKS_KEY.test(line));
  if (at === -1 || !ANY_KEY.test(content[0] ?? '') || BOX_LINE.test(content[at + 1] ?? '')) return false;
  return content.some((line) => OWN_KEY.test(line));
}
