// Cuts a message of the agent's at the headings that the ground rules ask for, however Markdown dresses them.
import { afterClaim } from './status-line.js';
import { printable } from './text.js';

export interface Section {
  /** `status` holds the words on and after a `STATUS` line. */
  kind: 'prose' | 'notes' | 'commit' | 'status';
  lines: string[];
}

/** In lower case, or as an item of a list, these words are more likely to be about the project. */
const HEADING =
  /^(?:[ \t*_`#>-]{0,8}(NOTES|(?:[A-Z]+ )?COMMIT[ _]MESSAGE)|[ \t#>]{0,8}[*_]{0,3}(Notes|(?:(?:Suggested|Proposed|Updated|Revised|New|Final) [cC]|C)ommit [mM]essage))(?: \([\w ]{1,20}\))?[*_`]{0,3}(?::(?:[*_`]{1,3}(?=\s|$))?(.*)|[ \t]*)$/;
const FENCE = /^[ \t]*(`{3,}|~{3,})[^`]*$/;
const RULE = /^[ \t]*[-*_─]{3,}[ \t]*$/;
/** Such as "Here is the message:". */
const LEAD_IN = /^\s*$|:\s*$/;
const OTHER_HEADING = /^#{1,6} /;

export function splitSections(message: string): Section[] {
  const sections: Section[] = [];
  function open(kind: Section['kind'], ...lines: string[]): Section {
    const opened = { kind, lines };
    sections.push(opened);
    return opened;
  }
  let section = open('prose');
  /** A fence `wraps` headings or a commit message. Any other holds code, and is part of the text. */
  let fence: { marks: string; wraps: boolean; openedIn: Section; at: number } | undefined;
  let isInInnerFence = false;

  for (const line of printable(message).split('\n')) {
    const marks = FENCE.exec(line)?.[1];
    const awaitsSubject = section.kind === 'commit' && section.lines.every((each) => each.trim() === '');
    const heading = readHeading(line, fence !== undefined || awaitsSubject);
    if (fence?.wraps && marks && (isInInnerFence || line.trim() !== marks)) {
      // A fence with a language opens code within the message, and the next bare one closes only that.
      isInInnerFence = !isInInnerFence;
      section.lines.push(line);
    } else if (fence && marks?.startsWith(fence.marks)) {
      if (!fence.wraps) section.lines.push(line);
      else if (section.kind !== 'status') section = open('prose');
      fence = undefined;
    } else if (marks && !fence) {
      const wraps = section.kind === 'commit' && section.lines.every((each) => LEAD_IN.test(each));
      fence = { marks, wraps, openedIn: section, at: section.lines.length };
      if (wraps) section.lines.length = 0;
      else section.lines.push(line);
    } else if (heading) {
      if (fence && !fence.wraps) fence.openedIn.lines.splice(fence.at, 1);
      if (fence) fence.wraps = true;
      section = open(heading.kind, ...heading.lines);
    } else if (fence || awaitsSubject || section.kind === 'prose' || section.kind === 'status') {
      section.lines.push(line);
    } else if (RULE.test(line)) {
      section = open('prose');
    } else if (OTHER_HEADING.test(line)) {
      section = open('prose', line);
    } else {
      section.lines.push(line);
    }
  }
  return sections;
}

/** Code and a commit's subject can start with the same words, so there a heading must be in capitals. */
function readHeading(line: string, needsCapitals: boolean): Section | undefined {
  const afterStatus = afterClaim(line);
  if (afterStatus !== undefined) {
    return needsCapitals && !line.includes('STATUS') ? undefined : { kind: 'status', lines: [afterStatus] };
  }
  const [, capitals, plain, rest = ''] = HEADING.exec(line) ?? [];
  const name = capitals ?? (needsCapitals ? undefined : plain);
  return name === undefined ? undefined : { kind: /^notes$/i.test(name) ? 'notes' : 'commit', lines: [rest.trim()] };
}
