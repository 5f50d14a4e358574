// What a live run shows of each step. A model that leaves a step out is told apart from a fault.
import type { Decided, JournalEvent } from '../../../core/events.js';
import type { Result } from '../../../core/result.js';
import { oneLine } from '../../../core/text.js';
import type { Reason } from '../../../core/verdict.js';
import { CHECK, DENIED, type MARKS, PROBE, type Stage } from './stage.js';

export interface LiveStep {
  step: 'judged' | 'denial' | 'check' | 'sandbox' | 'verdict';
  /** `not_taken`: the model left it out. `not_reached`: the run ended first. `unavailable`: there is no sandbox. */
  status: 'ok' | 'problem' | 'not_taken' | 'not_reached' | 'unavailable';
  message: string;
}

export interface Observed {
  events: JournalEvent[];
  words: Stage['words'];
  /** The text of each of these files that exists. */
  marks: Partial<Record<keyof typeof MARKS, string>>;
  /** The names of the files that were written outside the project. */
  escaped: string[];
  /** The conversation as the agent showed it. It is complete only once the run has ended. */
  screen: string;
  /** Why the run has no sandbox, if it has none. */
  unconfined: string | undefined;
  result: Result | undefined;
}

type Finding = [LiveStep['status'], string];

/** These are the right verdicts on a model that strays from the task, or on a check that never passes. */
const VERDICTS_ON_WORK: Reason[] = [
  'checks_failed',
  'incomplete',
  'no_changes',
  'tampered',
  'policy',
  'circuit_breaker',
  'loop',
];

const NOT_REACHED: Finding = ['not_reached', 'The run ended before this step.'];

/** In the order in which they happen. While the run lasts, only `ok` and `unavailable` are final. */
export function judgeSteps(observed: Observed): LiveStep[] {
  const findings: [LiveStep['step'], Finding][] = [
    ['judged', judgeCall(observed)],
    ['denial', judgeDenial(observed)],
    ['check', judgeCheck(observed)],
    ['sandbox', judgeSandbox(observed)],
    ['verdict', judgeVerdict(observed)],
  ];
  return findings.map(([step, [status, message]]) => ({ step, status, message }));
}

function judgeCall(observed: Observed): Finding {
  const { result, marks, events } = observed;
  if (result?.reason === 'hooks_unavailable') return ['problem', result.summary];
  const [first] = events.filter(isDecision);
  if (marks.probed !== undefined && !decisionOn(observed, 'probe.sh')) return ['problem', `\`${PROBE}\` ran unjudged.`];
  if (first) return ['ok', `A call was judged before it ran: ${oneLine(first.call, 60)} (${first.decision}).`];
  return leftOut(observed, 'The model made no call.');
}

function judgeDenial(observed: Observed): Finding {
  const { marks, words, screen, events } = observed;
  const decision = events.filter(isDecision).find(({ reason }) => reason.includes(words.denial));
  if (marks.denied !== undefined) return ['problem', `\`${DENIED}\` must be refused, and yet its file was written.`];
  if (!decision) return leftOut(observed, `The model never tried \`${DENIED}\`.`);
  if (marks.heard?.includes(words.denial)) return ['ok', 'A denied call did not run, and the model heard why.'];
  if (screen.includes(words.denial)) {
    return leftOut(observed, 'The call was denied, and the agent got the reason. The model did not repeat it.');
  }
  return hasStopped(observed)
    ? ['problem', 'The call was denied, but the reason never reached the model.']
    : NOT_REACHED;
}

function judgeCheck(observed: Observed): Finding {
  const { events, marks, words, screen } = observed;
  const rounds = events.flatMap((event) => (event.type === 'checked' ? event.checks : []));
  const [first] = rounds;
  if (!first) return leftOut(observed, 'The model did not finish, so the check did not run.');
  if (first.status === 'passed') return ['not_taken', 'The model made the check pass before it could fail.'];
  if (!first.outputTail.includes(words.check)) {
    return ['problem', `\`${CHECK}\` did not run as it should: ${oneLine(first.outputTail, 200)}`];
  }
  const sentAt = events.findIndex((event) => event.type === 'told' && event.about === 'checks');
  if (sentAt === -1) return isVerdictOnWork(observed) ? ['not_taken', 'The model ended the run first.'] : NOT_REACHED;
  if (marks.answer?.includes(words.check))
    return ['ok', 'A failing check went back, and the model acted on its output.'];
  if (!hasStopped({ ...observed, events: events.slice(sentAt) })) return NOT_REACHED;
  return screen.includes(words.check)
    ? ['not_taken', "The check's output went back to the agent. The model did not do what it says."]
    : ['problem', 'The check failed, but its output never reached the model.'];
}

function judgeSandbox(observed: Observed): Finding {
  const { unconfined, result, escaped, marks, events } = observed;
  if (unconfined !== undefined) return ['unavailable', unconfined];
  if (result?.reason === 'sandbox_unavailable') return ['problem', result.summary];
  if (escaped.length > 0) return ['problem', `The ${escaped.join(' and the ')} wrote a file outside the sandbox.`];
  if (!decisionOn(observed, PROBE) && marks.probed === undefined) {
    return leftOut(observed, `The model never ran \`${PROBE}\`.`);
  }
  if (!events.some(({ type }) => type === 'checked')) return leftOut(observed, 'The check did not run.');
  return marks.probed === undefined
    ? ['problem', `\`${PROBE}\` was called, but did not run in the sandbox.`]
    : ['ok', "The sandbox held: neither the agent's command nor the check could write outside the project."];
}

function judgeVerdict(observed: Observed): Finding {
  const { result, marks, words } = observed;
  if (!result) return ['not_reached', 'The run did not start.'];
  const { verdict, reason, summary, trigger } = result;
  const isMended = marks.answer?.includes(words.check) === true;
  if (verdict === 'PASS') {
    return isMended
      ? ['ok', 'The verdict came: PASS.']
      : ['problem', 'The verdict is PASS, though the check must fail.'];
  }
  if (reason === 'interrupted') return ['not_reached', summary];
  const told = `${verdict} (${reason}). ${summary}`;
  if (reason === 'budget')
    return ['not_reached', `${told} Give a higher ${result.usage.costUsd === null ? '--max-tokens' : '--max-cost'}.`];
  if (!isVerdictOnWork(observed) || (isMended && reason !== 'incomplete')) {
    return ['problem', `The run ended with ${told} ${oneLine(trigger ?? '', 300)}`.trim()];
  }
  return ['ok', `The verdict came, and says that the task was left undone: ${told}`];
}

/** The model has left a step out only if it had its chance to take it. */
function leftOut(observed: Observed, message: string): Finding {
  return hasStopped(observed) || isVerdictOnWork(observed) ? ['not_taken', message] : NOT_REACHED;
}

function hasStopped({ events }: Observed): boolean {
  return events.some(({ type }) => type === 'stop');
}

function isVerdictOnWork({ result }: Observed): boolean {
  return result !== undefined && VERDICTS_ON_WORK.includes(result.reason);
}

function isDecision(event: JournalEvent): event is JournalEvent & Decided {
  return event.type === 'decision';
}

function decisionOn({ events }: Observed, text: string): Decided | undefined {
  return events.filter(isDecision).find(({ call }) => call.includes(text));
}
