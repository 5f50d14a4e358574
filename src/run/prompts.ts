import { showNewRule } from '../core/allow-rule.js';
import type { RunView } from '../core/fold.js';
import { PLAN_FILE, WRAPPER } from '../core/layout.js';
import type { Changes } from '../core/result.js';
import { clip } from '../core/text.js';
import { outlinePolicy } from '../policy/outline.js';
import type { Continuation, RunInputs } from './inputs/inputs.js';
import { describeStart } from './inputs/project.js';

const PLAN_FIRST = `Plan first. Read the project, write your plan to ${PLAN_FILE} within 10 minutes, and then stop. Until Chaperone tells you to go on, that is the only file you may write.`;

const PLAN_IF_NEEDED = `Write a short plan to ${PLAN_FILE} before you work only if the task involves architecture across components, a schema or algorithm with real trade-offs, or unclear conventions, and then carry it out in the same turn. For a bug fix, or a task that is already designed, go straight to work.`;

const SIMPLIFY = 'Do only the smallest useful part of what is left, get the checks to pass, and say what you left out.';

const SANDBOXED =
  "Your commands run in a sandbox. They can write the project, a private /tmp and the package managers' caches, cannot read secrets, and reach only the project's package registries and what a person listed. A server that you start answers your later commands on localhost. Start a browser with --no-sandbox. If you need more, say so in your last message.";

const NOTES =
  'In your last message, list what you assumed or left out under the line `NOTES:`, or write `NOTES: none`. Earlier notes are kept.';

const STATUS =
  'End your last message with the line `STATUS: complete`, or `STATUS: incomplete` if work is left. If the task cannot be done, or only a person can make a choice that it depends on, end with `STATUS: blocked` followed by your question or reason. That ends the run until someone answers.';

const NO_ANSWER =
  'The user gave no answer. If you are still blocked, make the most sensible choice yourself, and note it.';

export const HOW_TO_RESTATE_MESSAGE =
  'To replace the commit message, write the line `COMMIT MESSAGE:` in your last message, before the STATUS line, and under it the whole new message in a code fence.';

interface Circumstances {
  interactive: boolean;
  planning: boolean;
  /** The tasks that the wrapper can run. */
  wrapperTasks: string[];
  /** Set where the work will become a commit. */
  commitRequest?: string;
}

/** What the agent needs to know of its supervision, in its first turn. */
export function groundRules(
  { policy, checks, settings, startedIn }: RunInputs,
  { interactive, planning, wrapperTasks, commitRequest }: Circumstances,
): string {
  const when = interactive ? 'When the session ends' : 'When you stop';
  return paragraphs(
    interactive
      ? 'Chaperone supervises this session and judges every tool call.'
      : 'Chaperone supervises this run and judges every tool call. Nobody is watching, so decide for yourself and say what you assumed.',
    describeStart(startedIn),
    outlinePolicy(policy, settings.sandbox === true),
    settings.sandbox && SANDBOXED,
    wrapperTasks.length > 0 && `Run the project's tasks through ./${WRAPPER} TASK. It has: ${wrapperTasks.join(', ')}.`,
    checks.length > 0 &&
      `${when}, Chaperone runs these checks itself:\n${checks.map((check) => `- ${check}`).join('\n')}`,
    settings.requireProof &&
      'The task needs proof: some test must fail without your change and pass with it. Add one if there is none.',
    planning ? PLAN_FIRST : settings.plan === 'auto' && PLAN_IF_NEEDED,
    !interactive && NOTES,
    commitRequest,
    !interactive && STATUS,
  );
}

/** The heading keeps a task that starts with `/` or `!` from being taken for one of the agent's own commands. */
export function taskPrompt(task: string, rules: string): string {
  return `Your task:\n\n${task}\n\n---\n\n${rules}`;
}

/** For a new conversation about work that has begun in these runs, the newest first. `toldAnyway` is not repeated. */
export function handover(runs: RunView[], { files }: Changes, toldAnyway = ''): string {
  const { checks = [], objections } = runs.find((run) => run.checks.length > 0 || run.objections) ?? {};
  const failed = checks.filter(({ status, excused }) => status !== 'passed' && !excused);
  const changed = files.slice(0, 50).map(({ status, path }) => `- ${status}: ${path}`);
  const report = runs.find(({ agentReport }) => agentReport)?.agentReport;
  const isNews = (text: string | undefined): text is string => text !== undefined && !toldAnyway.includes(text);
  const sent = runs.toReversed().flatMap(({ started, sent = [] }) => [started.followUp, ...sent]);
  return paragraphs(
    'An earlier conversation worked on this task. Build on what it left.',
    changed.length > 0 ? `Changed so far:\n${changed.join('\n')}` : 'No file has changed so far.',
    runs.some(({ plan }) => plan) && `Its plan is in ${PLAN_FILE}.`,
    ...[...new Set(sent)].filter(isNews).map((text) => `The user told it:\n${text}`),
    report && `Its last message:\n${clip(report, 2000)}`,
    ...failed.map(({ command, outputTail }) => `\`${command}\` last failed with:\n${outputTail.slice(-2000)}`),
    failed.length === 0 && isNews(objections) && `Its work was last sent back with this:\n${objections}`,
  );
}

export function resumeNote({ named, worked, approved, simplify, message, start }: Continuation): string {
  const { ending } = worked ?? named;
  const handedBack = start?.handedBack?.note;
  return paragraphs(
    `This run resumes an earlier one, which ended as follows: ${ending?.summary}`,
    ending?.trigger && `Trigger: ${clip(ending.trigger, 2000)}`,
    ...approved.map(approvalNote),
    handedBack,
    message && `The user has read the result, and says:\n\n${message}`,
    named.addedRules &&
      `A person has added these allow rules to the policy:\n${named.addedRules.map(showNewRule).join('\n')}`,
    ending?.reason === 'needs_answer' && !message && NO_ANSWER,
    simplify ? SIMPLIFY : !message && !handedBack && 'Go on with the task from where it stands.',
  );
}

function approvalNote({ call, folder = '.' }: Continuation['approved'][number]): string {
  const place = `The next call is approved for the folder ${folder} alone. Go there first, with a \`cd\` in a call of its own.\n`;
  return `${folder === '.' ? '' : place}A person has approved this call, once, exactly as written:\n${call}`;
}

/** An agent may attach the file that a prompt names as `@path`, and no hook hears of that. */
export function withoutAttachments(text: string): string {
  return text.replace(/(?<=^|[\s。、？！])@(?=[^\s@])/g, '\\@');
}

export function paragraphs(...parts: (string | false | null | undefined)[]): string {
  return parts.filter(Boolean).join('\n\n');
}
