// The end of a turn in a run of `backlog plan`. A list with a fault goes back to the agent, as failing checks do.
import type { ListRead } from '../core/events.js';
import { plural } from '../core/text.js';
import { releaseQueued } from './calls.js';
import { backToWork, conclude, type Draft, record, tell, warn } from './draft.js';
import { canGoBack } from './fix-rounds.js';
import * as messages from './messages.js';

export function readList(draft: Draft): void {
  if (draft.state.saidIncomplete) {
    refuseList(draft, 'the message says that it is incomplete');
  } else {
    draft.state.phase = { name: 'checking' };
    draft.effects.push({ type: 'read_list' });
  }
}

export function onListRead(draft: Draft, read: ListRead): void {
  if (read.outcome === 'refused') {
    if (draft.state.phase.name === 'checking') refuseList(draft, read.problem);
    return;
  }
  if (draft.state.unsaid.some(({ from }) => from === 'person')) {
    warn(draft, 'A message came after the agent had given its list, and did not reach it.');
  }
  if (read.outcome === 'written') {
    const summary = `The agent's list is in ${read.file}. No task has been started.`;
    conclude(draft, { reason: 'listed', summary, trigger: null });
  } else {
    const summary = `The list could not be written to ${read.file}, so it is kept in ${read.keptAt}.`;
    conclude(draft, { reason: 'list_not_written', summary, trigger: read.problem });
  }
}

function refuseList(draft: Draft, problem: string): void {
  const { state, constants } = draft;
  if (!canGoBack(draft)) {
    const after = state.fixRounds > 0 ? ` after ${plural(state.fixRounds, 'fix round')}` : '';
    conclude(draft, { reason: 'bad_list', summary: `The agent gave no usable list${after}.`, trigger: problem });
    return;
  }
  state.fixRounds += 1;
  state.saidIncomplete = false;
  const text = messages.listRefused(problem, constants.settings.fixRounds - state.fixRounds);
  record(draft, { type: 'told', about: 'checks', text });
  backToWork(draft);
  tell(draft, text);
  releaseQueued(draft);
}
