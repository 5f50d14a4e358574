// The words with which a task says what it waits for, and its text without such remarks.
import { anyOf, inTurn, optional, pattern } from './patterns.js';

export const DEPENDS_ON = anyOf(/depend(?:s|ent)?[\s_-]+(?:up)?on/, /depends(?=\s*:)/);
export const BLOCKED_BY = anyOf(/blocked[\s_-]+(?:by|on)/);
/** These have other uses too, as in "retry after 2 seconds". */
export const HINT_OF_NEED = anyOf(
  'after|requires|needs',
  /wait(?:s|ing)\s+(?:for|on)/,
  /(?:dependenc(?:y|ies)|deps?|prerequisites?)(?=\s*:)/,
);
/** What may stand before a task's number. */
export const TASK_NOUN = anyOf(/(?:tasks?|items?|steps?|issues?|stor(?:y|ies))\s{0,3}#?/, '#');
export const TASK_ID = anyOf(/(?:[A-Za-z]{1,12}(?:-[A-Za-z]+){0,5}-?)?\d+(?:\.\d+)*[a-z]?/);
export const PREVIOUS_TASK = inTurn(
  optional(/the\s+/),
  anyOf(/(?:previous|preceding|above)(?:\s+(?:task|item|step|one))?/, /(?:task|item|one)\s+above/),
);

/** The colon after such words, and the emphasis around it. */
const COLON = /\b[\s:*_]{0,8}/;
const SURE = inTurn(anyOf(DEPENDS_ON, BLOCKED_BY), COLON);
const ANY = inTurn(anyOf(DEPENDS_ON, BLOCKED_BY, HINT_OF_NEED), COLON);
const ONE_TASK = inTurn(optional(anyOf(TASK_NOUN, /phase\s/)), TASK_ID);
const TASKS = anyOf(PREVIOUS_TASK, `${ONE_TASK}(?:${inTurn(/(?:[ ,;&+–-]|and |to ){1,6}/, ONE_TASK)}){0,100}`);
const LINE_START = /^[^\S\n]{0,40}(?:[-*+] {1,4})?[*_]{0,2}/;
const LINE_END = /[.*_]{0,3}[^\S\n]{0,8}$/;

const IN_BRACKETS = [
  pattern('gi', /\([\s*_]{0,3}/, anyOf(inTurn(SURE, /[^()]{1,500}/), inTurn(ANY, TASKS)), /[\s*_]{0,3}\)/),
  pattern('gi', /\[/, ANY, TASKS, /\](?!\()/),
];
const IN_TEXT = [
  // "Depends on:" above bullets that name the tasks.
  pattern('gim', LINE_START, ANY, `(?:${inTurn(/\s{0,40}[-*+] /, TASKS, LINE_END)}){1,100}`),
  // A line of its own, below the task's first.
  pattern('gim', /\n/, LINE_START, anyOf(inTurn(SURE, '.*'), inTurn(ANY, TASKS, LINE_END))),
  // The end of a line, as in "Add the page, depends on 1".
  pattern('gim', /(?:[,;.]| [–—-]) /, anyOf(inTurn(SURE, '.{1,200}$'), inTurn(ANY, TASKS, LINE_END))),
  pattern('gim', / /, anyOf(inTurn(SURE, TASKS), inTurn(ANY, '(?=#)', TASKS)), LINE_END),
];

export function withoutNeedsInBrackets(text: string): string {
  return IN_BRACKETS.reduce((rest, remark) => rest.replace(remark, ''), text);
}

/** A remark that may describe the work, such as "(after login)", stays. */
export function withoutNeeds(text: string): string {
  return IN_TEXT.reduce((rest, remark) => rest.replace(remark, ''), withoutNeedsInBrackets(text));
}
