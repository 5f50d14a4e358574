// A runner and the text of a test file spell the same test in different ways.
import type { Failure } from './failures.js';

const PLACEHOLDER = /\$\{[^}]*\}|\$[\w.]+|%[a-z#]/;

const lettersOf = (text: string): string => text.replace(/[^\p{L}\p{N}]+/gu, ' ').trim();

/** Whether the runner's title holds the written one, in which a row's values may stand for placeholders. */
export function hasTitle({ title }: Pick<Failure, 'title'>, written: string): boolean {
  const printed = ` ${lettersOf(title)} `;
  const pieces = written.split(PLACEHOLDER).map(lettersOf);
  return pieces.length === 1 ? printed.includes(` ${pieces[0]} `) : pieces.every((piece) => printed.includes(piece));
}

/** In a workspace, a runner gives paths from its own package. Some runners give none. */
export function mayBeIn({ file }: Pick<Failure, 'file'>, path: string): boolean {
  const own = file?.replace(/^\.\//, '');
  return own === undefined || `/${path}`.endsWith(`/${own}`) || own.endsWith(`/${path}`);
}
