import { randomUUID } from 'node:crypto';
import { basename, join, relative } from 'node:path';
import { homeFolder } from '../config/folders.js';
import { messageOf } from '../core/errors.js';
import type { RefusedHost } from '../core/result.js';
import type { Confinement } from '../core/sandbox.js';
import { oneLine } from '../core/text.js';
import { runProgram } from '../process/program.js';
import { escapeGlob } from '../shell/globs.js';
import { bestEffortAsync } from '../system/best-effort.js';
import { isWithin } from '../system/within.js';
import { createEntrances } from './entrances.js';
import { CACHE_SIGNS } from './files/caches.js';
import { findCheckout } from './files/repository.js';
import { surveyFiles } from './files/survey.js';
import { locateOutside } from './files/temp.js';
import { startHolder } from './holder.js';
import { createSandboxFolders, removeSandboxFolders } from './leftovers.js';
import { openGateway } from './network/gateway.js';
import type { Listeners } from './network/listeners.js';
import { REGISTRY_FILES, readRegistries } from './network/registry-files.js';
import type { SandboxTerms } from './terms.js';
import { trustedPath } from './tools.js';
import { findTools, SandboxUnavailable } from './unavailable.js';
import { variablesFor } from './variables.js';

export interface Sandbox extends Omit<Confinement, 'prefix'> {
  /** The holder's. */
  pid: number;
  /** Globs of files that steer programs outside, and that a command could create. A mount cannot guard what is absent. */
  watched: string[];
  /** The program that runs one shell line inside. With a `copy`, the line finds that folder at the workspace's path. */
  prefix(copy?: string): string;
  /** Gives the registries that files name. Lines wait for it. If it rejects, with `SandboxUnavailable`, none runs. */
  ready: Promise<string[]>;
  /** Resolves when the holder ends, which ends every process inside. No line runs after that. */
  ended: Promise<unknown>;
  close(): Promise<void>;
}

const MANIFESTS = [...REGISTRY_FILES, ...CACHE_SIGNS];

/**
 * Rejects with `SandboxUnavailable` where the machine cannot have a sandbox. It resolves before the disk has been
 * searched for secrets, so that the agent can start meanwhile. `own` is a new folder in the state folder.
 */
export async function openSandbox(
  terms: SandboxTerms,
  own: string,
  onRefused: (refused: RefusedHost) => void,
): Promise<Sandbox> {
  const { workspace, env } = terms;
  const path = trustedPath(env, workspace);
  const tools = findTools(path);
  const starting = startHolder(tools);
  const finding = findCheckout(workspace).catch(async (error: unknown) => {
    await bestEffortAsync(starting.then((started) => started.close()));
    throw notSetUp(error);
  });
  const [holder, checkout] = await Promise.all([starting, finding]);
  const closing = new AbortController();
  const pass = `: ${randomUUID()};`;
  const entrances = createEntrances({ own, workspace, pass, trustedPath: path, enter: holder.enter, bash: tools.bash });
  let listeners: Listeners | undefined;

  async function prepareInside(temp: string): Promise<string[]> {
    const survey = await surveyFiles(terms, { own, temp, checkout }, MANIFESTS);
    const files = survey.files.filter((file) => MANIFESTS.includes(basename(file)));
    const registries = terms.registries ?? readRegistries(files, { ...env, HOME: homeFolder(env) });
    listeners = await openGateway(holder, terms, { registries, files, onRefused, signal: closing.signal });
    entrances.open(survey, variablesFor(terms, temp, listeners.proxyPort));
    await tryEmptyLine(entrances.prefix(), workspace);
    return registries;
  }

  async function close(ready?: Promise<unknown>): Promise<void> {
    closing.abort();
    await holder.close();
    await bestEffortAsync(ready);
    entrances.close();
    listeners?.close();
    await removeSandboxFolders(own);
  }

  try {
    const temp = createSandboxFolders(own);
    const ready = prepareInside(temp).catch((error) => Promise.reject(notSetUp(error)));
    // The caller awaits this later, and until then a failure must not count as unhandled.
    void bestEffortAsync(ready);
    return {
      pid: holder.pid,
      ended: holder.ended,
      bash: tools.bash,
      prefix: entrances.prefix,
      temp,
      pass,
      ready,
      watched: ['.mcp.json', ...(checkout ? [globOf(join(checkout.commonFolder, 'commondir'), workspace)] : [])],
      locate: locateOutside(terms, temp, checkout),
      close: () => close(ready),
    };
  } catch (error) {
    await close();
    throw notSetUp(error);
  }
}

/** Bubblewrap fails if a file is replaced just as it covers it. Claude Code, which starts meanwhile, replaces its own. */
async function tryEmptyLine(entrance: string, cwd: string, triesLeft = 3): Promise<void> {
  const { failure, stderr } = await runProgram(entrance, [':'], { cwd, env: {} });
  if (!failure) return;
  if (triesLeft > 1) return tryEmptyLine(entrance, cwd, triesLeft - 1);
  throw new Error(stderr.toString() || failure.message, { cause: failure });
}

function globOf(path: string, workspace: string): string {
  return escapeGlob(isWithin(workspace, path) ? relative(workspace, path) : path);
}

function notSetUp(error: unknown): SandboxUnavailable {
  return new SandboxUnavailable(
    {
      cause: `The sandbox could not be set up: ${oneLine(messageOf(error), 300)}.`,
      cure: 'Mend what that names, or use --no-sandbox.',
    },
    { cause: error },
  );
}
