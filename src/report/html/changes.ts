import type { Mask } from '../../core/mask.js';
import type { Changes, FileChange } from '../../core/result.js';
import { clip, plural } from '../../core/text.js';
import { type Markup, markup } from '../markup.js';
import { describeChanges } from '../phrases.js';
import { readExcerpt, sizeOf } from './excerpt.js';

const PATCH_BYTES = 256 * 1024;
const PATCH_LINES = 4000;
const LINE_LIMIT = 1000;
const LIST_LIMIT = 300;
/** A longer patch starts folded. */
const OPEN_LINES = 200;

const LINE_CLASSES: Record<string, string> = { '+': 'added', '-': 'deleted', '@': 'hunk', d: 'file' };
/** What git writes between a file's `diff` line and its first hunk, or the next file. */
const PREAMBLE = /^(diff --git .*\n)((?:(?!@@ |diff --git ).*\n)*)/gm;

export function renderChanges(changes: Changes, patch: string, mask: Mask): Markup {
  const { files, commits } = changes;
  if (files.length === 0 && commits.length === 0) return markup``;
  const hidden = files.length - LIST_LIMIT;
  return markup`<section id="changes"><h2>Changes <small>${describeChanges(changes)}</small></h2>
<ul class="rows">${files.slice(0, LIST_LIMIT).map(renderFile)}${commits
    .slice(0, LIST_LIMIT)
    .map(
      ({ id, subject }) => markup`<li><b class="tag info">commit</b><code>${id.slice(0, 12)}</code>${subject}</li>`,
    )}</ul>
${hidden > 0 && markup`<p class="note">Left out: ${plural(hidden, 'more file')}, listed in result.json.</p>`}
${files.length > 0 && renderPatch(patch, mask)}
</section>`;
}

function renderFile({ path, status, insertions, deletions }: FileChange): Markup {
  return markup`<li><b class="tag plain">${status}</b><code>${path}</code>
<span class="aside"><ins>+${insertions}</ins> <del>-${deletions}</del></span></li>`;
}

function renderPatch(path: string, mask: Mask): Markup {
  const size = sizeOf(path);
  if (size === 0) return markup`<p class="note">The patch is missing.</p>`;
  const excerpt = readExcerpt(path, 0, PATCH_BYTES);
  // Only whole lines are shown, since the mask would not know half a secret.
  const text = mask(excerpt.toString('utf8', 0, excerpt.lastIndexOf('\n') + 1));
  const lines = text.replace(PREAMBLE, summarisePreamble).split('\n').slice(0, -1);
  const isCut = size > PATCH_BYTES || lines.length > PATCH_LINES;
  return markup`<details${lines.length <= OPEN_LINES && markup` open`}><summary>Patch</summary>
<pre class="patch">${lines.slice(0, PATCH_LINES).map(renderLine)}</pre></details>
${isCut && markup`<p class="note">Only the start of the patch is shown. changes.patch has all of it.</p>`}`;
}

function summarisePreamble(_match: string, header: string, preamble: string): string {
  const modes = preamble.match(/^(?:old|new) mode .*\n/gm)?.join('') ?? '';
  return `${header}${modes}${/^(?:GIT binary patch|Binary files)/m.test(preamble) ? '(binary)\n' : ''}`;
}

function renderLine(line: string): Markup {
  const text = clip(line.replace(/\r$/, ''), LINE_LIMIT);
  return markup`<span class="${LINE_CLASSES[line.charAt(0)] ?? 'same'}">${text}\n</span>`;
}
