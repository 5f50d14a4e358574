import { type Section, splitSections } from './message-sections.js';
import { readClaim } from './status-line.js';
import { clip, keepEnd } from './text.js';

/** What the agent said when it stopped, taken apart. */
export interface AgentWords {
  /** All that is not under a heading, less the `STATUS` line's claim. */
  prose: string;
  /** Set if it says that it is blocked. */
  question: string | null;
  /** What stands under the heading for notes. Without that heading it is the prose, so that no assumption is lost. */
  notes: string[];
  hasNotesHeading: boolean;
  commitMessage: string | undefined;
}

const LONGEST_MESSAGE = 20_000;
const QUESTION_LIMIT = 2000;
const NO_QUESTION = 'The agent says that it is blocked, and gives no reason.';
const NOTHING = /^[\W_]*(?:none|nothing(?: to (?:note|add|report))?|no notes|n\/a)?[\W_]*$/i;
const AS_BEFORE =
  /^\W*(?:unchanged|(?:the )?same|as (?:before|above)|no changes?)(?: (?:from|as|to) (?:before|above|earlier|(?:the|my) .*)| (?:needed|required))?\W*$/i;
const BULLET = /^(?:[-*+•]|\d{1,2}[.)])[ \t]+/;
const QUESTION_MARK = /[?？](?![\w=.])/;

/** What a run keeps of a message. The `STATUS` line is at the end, so it is the middle that goes. */
export function clipMessage(message: string): string {
  const half = LONGEST_MESSAGE / 2;
  return message.length > LONGEST_MESSAGE ? `${clip(message, half)}\n${keepEnd(message, half)}` : message;
}

export function readWords(message: string): AgentWords {
  const sections = splitSections(message);
  const textsOf = (kind: Section['kind']): string[] =>
    sections.filter((section) => section.kind === kind).map(({ lines }) => dedent(lines));
  const prose = proseOf(sections);
  const listed = textsOf('notes').flatMap(splitNotes);
  const hasNotesHeading = textsOf('notes').length > 0;
  const { question, rest } =
    readClaim(message) === 'blocked' ? findQuestion(sections, listed) : { question: null, rest: prose };
  return {
    prose,
    question,
    notes: (hasNotesHeading ? listed : [rest]).filter((note) => !isNothing(note) && note !== question),
    hasNotesHeading,
    commitMessage: textsOf('commit')
      .map((text) => text.replace(/^(`|\*\*|")(.+)\1$/m, (whole, _, subject, at) => (at === 0 ? subject : whole)))
      .findLast((text) => !isNothing(text) && !AS_BEFORE.test(text)),
  };
}

function isNothing(text: string): boolean {
  // `\W` also matches the letters of most scripts.
  return text.length < 40 && NOTHING.test(text) && !/[^\P{L}a-z]/iu.test(text);
}

function proseOf(sections: Section[]): string {
  return sections
    .filter(({ kind }) => kind === 'prose' || kind === 'status')
    .map(({ lines }) => lines.join('\n').trim())
    .filter(Boolean)
    .join('\n\n');
}

/** The question is asked for on the `STATUS` line. One that stands before it keeps the words that lead up to it. */
function findQuestion(sections: Section[], notes: string[]): { question: string; rest: string } {
  const at = sections.findLastIndex(({ kind }) => kind === 'status');
  const [before, after] =
    at === -1 ? [proseOf(sections), ''] : [sections.slice(0, at), sections.slice(at)].map(proseOf);
  const asks = (text = ''): boolean => QUESTION_MARK.test(text);
  const inNotes = asks(before) || asks(after) ? undefined : notes.findLast(asks);
  if (inNotes) return { question: clip(inNotes, QUESTION_LIMIT), rest: '' };
  if (after && (asks(after) || !asks(before))) return { question: clip(after, QUESTION_LIMIT), rest: before ?? '' };

  const whole = proseOf(sections) || notes.at(-1) || NO_QUESTION;
  const paragraphs = whole.split('\n\n');
  const first = asks(whole) ? paragraphs.findIndex(asks) : paragraphs.length - 1;
  return { question: keepEnd(whole, QUESTION_LIMIT), rest: paragraphs.slice(0, first).join('\n\n') };
}

/** Each item of a list is a note, and so is each paragraph. Indented lines and code belong to the note above. */
function splitNotes(text: string): string[] {
  const notes: string[][] = [];
  let [isAfterBlank, isCode] = [true, false];
  for (const line of text.split('\n')) {
    const isFence = /^\s*```/.test(line);
    const starts = !isCode && !isFence && (BULLET.test(line) || (isAfterBlank && /^\S/.test(line)));
    if (starts || notes.length === 0) notes.push([line.replace(BULLET, '')]);
    else notes.at(-1)?.push(line);
    isAfterBlank = line.trim() === '';
    if (isFence) isCode = !isCode;
  }
  return notes.map((lines) => lines.join('\n').trim());
}

function dedent(lines: string[]): string {
  const indent = Math.min(...lines.map((line) => line.search(/\S/)).filter((at) => at !== -1));
  return lines
    .map((line) => line.slice(indent).trimEnd())
    .join('\n')
    .trim();
}
