// The parts of a pull request's text. What a task or an agent said stays text, and tells nothing of this machine.
import { homeFolder, stateFolder } from '../config/folders.js';
import type { Environment } from '../core/layout.js';
import type { Mask } from '../core/mask.js';
import { escapeRegExp } from '../core/pattern.js';
import { clip } from '../core/text.js';
import { inertLine } from '../report/inert.js';
import { proseWithin } from '../report/markdown-text.js';
import { withoutMentions } from '../report/no-mentions.js';
import { type GitOptions, gitText } from '../workspace/git.js';

/** GitHub takes 256 characters in a title. */
const TITLE_LIMIT = 200;
/** These two leave over 10,000 of a description's 65,536 characters for what people add. */
export const TEXT_LIMIT = 40_000;
const TRAILERS_LIMIT = 15_000;

export interface Text {
  title: string;
  body: string;
}

/** Each gives untrusted text without secrets, local paths or mentions. */
export interface Writer {
  title(text: string): string;
  /** As one line of Markdown. */
  line(text: string, limit: number): string;
  /** As a quotation that keeps its lines. */
  quote(text: string, limit: number): string;
}

const PATH_START = String.raw`(?<![\w.~/-])(?:file://)?`;
const PATH_CHARACTER = String.raw`[^\s"'\x60()<>]`;
/** A run on a worker has its worktree in a state folder that is not known here. */
const WORKTREE = new RegExp(`${PATH_START}/${PATH_CHARACTER}{0,300}?/worktrees/[0-9a-f]{12}\\b/?`, 'g');
const PERSONAL = new RegExp(
  `${PATH_START}/(?:(?:home|Users)/[\\w.-]+|root|tmp|private|var/folders)/(?:${PATH_CHARACTER}{0,300}/)?`,
  'g',
);

export function openWriter(root: string, mask: Mask, env: Environment): Writer {
  const folder = (path: string, rest = ''): RegExp =>
    new RegExp(`${PATH_START}${escapeRegExp(path)}${rest}(?![\\w-])/?`, 'g');
  const relative = (found: string): string => (found.endsWith('/') ? '' : '.');
  const clean = (text: string): string =>
    mask(text)
      .replace(folder(stateFolder(env), '/worktrees/\\w+'), relative)
      .replace(WORKTREE, relative)
      .replace(folder(root), relative)
      .replace(folder(stateFolder(env)), '…/')
      .replace(folder(homeFolder(env)), '~/')
      .replace(PERSONAL, '…/');
  return {
    title: (text) => clip(withoutMentions(inertLine(clean(text), TITLE_LIMIT), 'markdown'), TITLE_LIMIT),
    line: (text, limit) => proseWithin(clean(text), limit),
    quote: (text, limit) =>
      clip(clean(text).trim(), limit)
        .split('\n')
        // A line of equals signs would make a heading of the line above.
        .map((line) => `> ${proseWithin(line, limit).replace(/^=/, '\\=')}`.trimEnd())
        .join('\n'),
  };
}

export function section(title: string, body: string): string {
  return body && `### ${title}\n\n${body}`;
}

/** A keyword and an issue's number may come from two texts, so mentions are taken out of the whole. */
export function joinParts(parts: (string | false)[]): string {
  return withoutMentions(parts.filter(Boolean).join('\n\n'), 'markdown');
}

/** A squash merge may take the description as its message. With the commits' trailers in it, the work is still found there. */
export async function hiddenTrailers(repository: GitOptions, range: string): Promise<string> {
  const messages = await gitText(['rev-list', '--reverse', '--format=%B', range, '--'], repository);
  const all = [...new Set(messages.match(/^Chaperone-[\w-]+: [\w./+=-]+$/gm))].map((line) => `${line}\n`).join('');
  const lines = all.slice(0, all.lastIndexOf('\n', TRAILERS_LIMIT) + 1);
  return lines && `<!--\n${lines}-->`;
}
