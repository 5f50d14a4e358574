import { coordinate } from '../../backlog/coordinate.js';
import { coordinateDetached } from '../../backlog/detach.js';
import { publishBacklogToGithub } from '../../backlog/report/publish.js';
import { exitCodeOf, warningsAtStart } from '../../backlog/result.js';
import { readBacklog } from '../../backlog/store.js';
import type { OpenedBacklog } from '../../backlog/terms.js';
import type { BacklogResult } from '../../core/backlog.js';
import type { Environment } from '../../core/layout.js';
import { interruptSignal } from '../../process/interrupts.js';
import { inertLine } from '../../report/inert.js';
import { keepHeapSmall } from '../../system/heap.js';
import { printJson, printLine } from '../shared.js';
import { showBacklog } from './progress.js';
import { printBacklog, warnOfChangedFiles } from './shared.js';

const say = (line: string): void => void process.stderr.write(`${line}\n`);

/** Has a new or reopened backlog coordinated in the way that the flags ask, and prints what comes of it. */
export async function launchBacklog(
  folder: OpenedBacklog,
  { detach, json, isSilent }: { detach?: boolean; json?: boolean; isSilent?: boolean },
  env: Environment = process.env,
): Promise<BacklogResult | undefined> {
  const stored = readBacklog(folder);
  const { branch, reports } = stored.started;
  // After a reply, a drop or an update, the person has seen them before.
  for (const warning of stored.asked.length > 0 ? [] : warningsAtStart(stored))
    say(`Warning: ${inertLine(warning, 500)}`);
  if (detach) {
    await coordinateDetached(folder, env);
    if (json) printJson({ backlogId: folder.id, branch });
    else printLine(folder.id);
    if (!json) say(`Started. Follow it with: chaperone backlog wait ${folder.id}`);
    return undefined;
  }
  keepHeapSmall();
  const progress = showBacklog();
  const result = await coordinate(folder, { env, signal: interruptSignal(), onEvent: progress.show }).finally(
    progress.close,
  );
  const reportsFolder = { dir: reports ?? folder.dir, isPrivate: reports === undefined };
  for (const line of publishBacklogToGithub(result, reportsFolder, env)) say(line);
  if (!isSilent) printBacklog(result, json);
  warnOfChangedFiles(folder, result, env);
  process.exitCode = exitCodeOf(result);
  return result;
}
