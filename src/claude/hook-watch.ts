import { SECOND } from '../core/duration.js';
import { describeObstacle } from '../core/obstacle.js';
import { awakeNow } from '../system/awake-time.js';
import type { HookListener } from './hooks/listener.js';
import type { Focus } from './screen/focus.js';
import { findHookBlockers } from './settings/obstacles.js';
import type { UserSettings } from './settings/read.js';
import type { Growth } from './transcript/transcript.js';

/** With no hook of any kind: from the input box's showing, and from the last sign of life on a screen without one. */
const SILENCE = { ready: 5 * SECOND, blank: 15 * SECOND };

const LIKELY_CAUSES =
  'Likely causes: managed settings that turn hooks off, allowedHttpHookUrls, or a wrapper that passes --bare or --safe-mode. `chaperone doctor` looks for them, and --screen-only does without hooks.';

/** Returns a function that gives, once it is certain, the reason to end the run for want of hooks. */
export function createHookWatch(
  listener: HookListener,
  settings: UserSettings,
): (focus: Focus, growth: Growth) => string | undefined {
  let standing = { kind: 'nothing', since: awakeNow() };
  const explain = (symptom: string): string =>
    `${symptom} ${findHookBlockers(settings).map(describeObstacle)[0] ?? LIKELY_CAUSES}`;

  return (focus, growth) => {
    if (growth.unjudged) return explain("Claude Code's hooks stopped arriving while it went on making calls.");
    if (listener.httpIsBlocked()) return explain("Claude Code's HTTP hooks do not arrive.");
    const { commandHooks, lastHttp } = listener.heard;
    if (commandHooks || lastHttp !== undefined) return undefined;

    if (focus.kind !== standing.kind) standing = { kind: focus.kind, since: awakeNow() };
    const limit =
      focus.kind === 'input' ? SILENCE.ready : focus.kind === 'nothing' ? SILENCE.blank : Number.POSITIVE_INFINITY;
    const isSilent = growth.modelSpoke || awakeNow() - standing.since > limit;
    return isSilent ? explain("None of Claude Code's hooks arrive.") : undefined;
  };
}
