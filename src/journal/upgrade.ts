// Journals of earlier releases are brought to today's form here, as they are read. No other code knows the old forms.
import type { JournalEvent } from '../core/events.js';
import type { Baseline, LeftOutFile } from '../core/snapshots.js';

const LEFT_OUT = /^(.*) is left out of the changes: |^The patch lacks ignored files from before the run .*?: (.*)\.$/;
const CHANGES_UNKNOWN = /^The (?:changes are not known|patch could not be written)/;

/** The events that today's code would have written in place of this one. */
export function upgradeEvent(event: JournalEvent): JournalEvent[] {
  if (event.type === 'prepared' && 'baseline' in event) {
    // The first release took the baseline before the agent started.
    const { baseline, ...prepared } = event;
    return [{ type: 'baseline', at: event.at, baseline: baseline as Baseline }, prepared];
  }
  if (event.type === 'snapshot' && 'warnings' in event) {
    const { warnings, ...snapshot } = event;
    return [{ ...snapshot, leftOut: readLeftOut(warnings as string[]) }];
  }
  if (event.type === 'evidence' && event.evidence.untested === undefined) {
    // Earlier releases did not examine lines.
    return upgradeEvent({ ...event, evidence: { ...event.evidence, untested: [], hints: [], unexamined: [] } });
  }
  if (event.type === 'evidence' && event.evidence.expectations === undefined) {
    // Earlier releases kept only the names of changed expectations.
    return [{ ...event, evidence: { ...event.evidence, expectations: [] } }];
  }
  if (event.type === 'closed' && event.ownCommits === undefined && event.changes.commits.length > 0) {
    // Earlier releases kept only the subjects.
    const ownCommits = event.changes.commits.map(({ id, subject }) => ({ id, message: subject }));
    return upgradeEvent({ ...event, ownCommits });
  }
  if (event.type === 'closed' && event.isComplete === undefined) {
    const isComplete = !event.warnings.some((warning) => LEFT_OUT.test(warning) || CHANGES_UNKNOWN.test(warning));
    return [{ ...event, isComplete }];
  }
  return [event];
}

function readLeftOut(warnings: string[]): LeftOutFile[] {
  return warnings.map((warning) => {
    const [, skipped, forced] = LEFT_OUT.exec(warning) ?? [];
    return forced ? { path: forced, reason: 'ignored_at_start' } : { path: skipped ?? warning, reason: 'not_recorded' };
  });
}
