// GitHub acts on what it reads: `@name` notifies someone, and `Fixes #12` closes an issue.

/** It does not show, and GitHub finds no name after it. Backticks and backslashes would not do in a commit message. */
const ZERO_WIDTH_SPACE = '\u200b';

/** An `@` that follows a letter or a digit is part of an address or a version. */
const PERSON_OR_TEAM = /(?<![a-z\d])@(?=[a-z\d])/gi;

/** `@scope/name` in a commit message is far more often a package than a team. */
const PERSON = /(?<![a-z\d])@(?=[a-z\d])(?![\w.-]{1,214}\/[a-z\d])/gi;

// A backslash may stand before any punctuation, since Markdown text may be escaped already.
const KEYWORD = String.raw`(?<![a-z\d])(?:close[sd]?|fix(?:e[sd])?|resolve[sd]?)(?![a-z\d])`;
const GAP = String.raw`[\s:*_\\]{0,200}`;
const NUMBER = String.raw`(?:[\w.\\/-]{0,200}#|GH\\?-)\d`;
const ADDRESS = String.raw`https?\\?://\S{1,300}/(?:issues|pull)/\d`;
const CLOSING = new RegExp(String.raw`(${KEYWORD}${GAP}?)(?=(?:\\?[[<])?(?:${NUMBER}|${ADDRESS}))`, 'gi');

/**
 * The text, reading as before, but unable to mention anyone or close an issue: `Fixes #12` becomes `Fixes issue #12`,
 * which only links. Code in Markdown is treated too, because a pull request's text may become a commit message.
 */
export function withoutMentions(text: string, kind: 'commit' | 'markdown'): string {
  return text
    .replace(kind === 'commit' ? PERSON : PERSON_OR_TEAM, `@${ZERO_WIDTH_SPACE}`)
    .replace(CLOSING, (keyword: string): string => `${keyword}${/\s$/.test(keyword) ? '' : ' '}issue `);
}
