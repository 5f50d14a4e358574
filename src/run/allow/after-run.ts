import { distinctRules } from '../../core/allow-rule.js';
import { UsageError } from '../../core/errors.js';
import type { RunView } from '../../core/fold.js';
import type { Environment } from '../../core/layout.js';
import { createMask, maskValue } from '../../core/mask.js';
import { shellQuote } from '../../core/text.js';
import { verdictOf } from '../../core/verdict.js';
import type { RunFolder } from '../../journal/folders.js';
import { readView } from '../../journal/read.js';
import { appendToJournal } from '../../journal/write.js';
import { type Offer, offerFor } from '../../policy/allow/offer.js';
import { judge } from '../../policy/judge.js';
import { findTampered } from '../../runs/tampering.js';
import { isRunsPolicy, refuseIfInUse, writeRules } from './amend.js';
import { listRefusals, type Refusal } from './refusals.js';
import { findTarget, surroundingsNow, type Target } from './target.js';

export type RefusalOffer = Refusal & Offer;

/** What could be allowed of all that an ended run was refused. */
export interface Proposal {
  target: Target;
  offers: RefusalOffer[];
  /** Writes the rules of these offers into the target. */
  accept(offers: RefusalOffer[]): Promise<void>;
  /** The command that goes on with the run under the target. Null if the run passed. */
  nextStep(): Promise<string | null>;
}

/** Undefined if the run was refused nothing. */
export function proposeRules(folder: RunFolder, view: RunView, env: Environment): Proposal | undefined {
  if (!view.closed) {
    throw new UsageError(
      `run ${folder.id} is still live. Allow a waiting call with \`chaperone approve --always\`, or wait for the run to end.`,
    );
  }
  if (view.started.listFile !== undefined) {
    throw new UsageError(`run ${folder.id} is one of \`backlog plan\`, whose agent may only read under any policy`);
  }
  const refusals = listRefusals(folder, view);
  if (refusals.length === 0) return undefined;
  const target = findTarget(view.started);
  const context = surroundingsNow(view, env);
  const mask = createMask(env);

  async function accept(offers: RefusalOffer[]): Promise<void> {
    const rules = distinctRules(offers.flatMap((offer) => offer.rules));
    const policy = target.withRules(rules);
    const failing = offers.find(({ call }) => judge(policy, call, context).decision !== 'allow');
    if (failing)
      throw new UsageError(`taken together, these rules do not allow ${failing.label}. Nothing was written.`);
    refuseIfInUse(target, folder);
    const mayAmend = await isRunsPolicy(view, target, mask);
    const { event } = await writeRules(view, target, rules, folder.state);
    // The file comes first. If this process dies here, the rules are kept, and `resume` asks to accept the change.
    if (mayAmend)
      appendToJournal(folder.journal, [{ ...event, policy: maskValue(event.policy, mask), at: Date.now() }]);
  }

  async function nextStep(): Promise<string | null> {
    const now = readView(folder) ?? view;
    if (!now.ending || verdictOf(now.ending.reason) === 'PASS') return null;
    const resume = `chaperone resume ${folder.id}`;
    const isWhole = (await findTampered(now)).length === 0;
    if (isWhole && (await isRunsPolicy(now, findTarget(now.started), mask))) return resume;
    const isChosen = (now.started.settings.policy ?? target.path) === target.path;
    return `${resume} --accept-changes${isChosen ? '' : ` --policy ${shellQuote(target.path)}`}`;
  }

  const offers = refusals.map((refusal) => ({ ...refusal, ...offerFor(refusal.call, target, context) }));
  return { target, offers, accept, nextStep };
}
