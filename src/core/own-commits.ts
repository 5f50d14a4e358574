import type { OwnCommit } from './events.js';

const AMENDS_ANOTHER = /^(?:fixup|squash|amend)! /;
/** A last paragraph that git takes for trailers. */
const TRAILERS = /\n\n([a-z\d-]+: .*(?:\n(?:[a-z\d-]+: |[ \t]).*)*)$/i;

export function splitTrailers(message: string): { text: string; trailers: string[] } {
  const found = TRAILERS.exec(message);
  return { text: message.slice(0, found?.index), trailers: found?.[1]?.split(/\n(?![ \t])/) ?? [] };
}

/** The agent's commits become one. The first gives the subject, and the others follow in the body. */
export function squashMessages(commits: OwnCommit[]): string | undefined {
  const messages = new Set(commits.map(({ message }) => message.trim()));
  const parts = [...messages].filter((message) => message !== '' && !AMENDS_ANOTHER.test(message)).map(splitTrailers);
  if (parts.length === 0) return undefined;
  const trailers = [...new Set(parts.flatMap((part) => part.trailers))].join('\n');
  return [...parts.map(({ text }, at) => (at === 0 ? text : `* ${text}`)), trailers].filter(Boolean).join('\n\n');
}
