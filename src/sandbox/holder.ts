import { type ChildProcess, spawn } from 'node:child_process';
import { once } from 'node:events';
import { closeSync, openSync } from 'node:fs';
import type { Readable } from 'node:stream';
import { text } from 'node:stream/consumers';
import { parseObject } from '../core/fields.js';
import { hideTerminals } from '../process/descriptors.js';
import { killGroup } from '../process/processes.js';
import { runProgram } from '../process/program.js';
import { rethrowUnlessSystemError } from '../system/expected-errors.js';
import type { Tools } from './tools.js';
import { explainRefusal } from './unavailable.js';

/** The first process of the sandbox, which keeps its namespaces. When it ends, the kernel ends every process in them. */
export interface Holder {
  pid: number;
  /** The start of a command line that runs a program with the sandbox's network and the machine's files. */
  enterNetwork: string[];
  /** The same with the mounts from which each command's are made, and the right to add to them. */
  enterMounts: string[];
  /** The start of a command line that runs a program inside and without privileges. Mounts come next. */
  enter: string[];
  ended: Promise<unknown>;
  close(): Promise<void>;
}

const NAMESPACES = { user: 'user', net: 'net', mount: 'mnt', pid: 'pid', ipc: 'ipc' };

const UNSHARE = [
  ...['--unshare-user', '--uid', '0', '--gid', '0', '--unshare-net', '--unshare-pid', '--unshare-ipc'],
  // Nothing inside a pid namespace can kill its process 1.
  ...['--as-pid-1', '--die-with-parent', '--dev-bind', '/', '/', '--proc', '/proc', '--info-fd', '3'],
];

/** Bash collects the orphans that fall to it while it waits for the end of its input. */
const WAIT = 'trap "" HUP INT TERM; echo; read -r _';

/** Rejects with `SandboxUnavailable` unless a command could enter. */
export async function startHolder(tools: Tools): Promise<Holder> {
  const child = spawn(tools.bwrap, [...UNSHARE, tools.bash, '--norc', '-c', WAIT, 'chaperone-sandbox'], {
    cwd: '/',
    env: {},
    detached: true,
    stdio: hideTerminals(['pipe', 'pipe', 'pipe', 'pipe']),
  });
  // If bubblewrap is killed while it sets up, its child never gets the signal to go on, and keeps these pipes open.
  child.once('exit', () => child.pid && killGroup(child.pid));
  // A holder that did not start has ended too. `waitUntilUp` reports why.
  const ended = once(child, 'close').catch(rethrowUnlessSystemError);
  const descriptors: number[] = [];
  child.stdin?.on('error', () => {});

  async function close(): Promise<void> {
    child.stdin?.destroy();
    child.kill('SIGKILL');
    await ended;
    for (const descriptor of descriptors.splice(0)) closeSync(descriptor);
  }

  try {
    const pid = await waitUntilUp(child);
    // A pid may come to mean another process. Our own descriptors keep their meaning.
    const flags = Object.entries(NAMESPACES).map(([flag, name]) => {
      descriptors.push(openSync(`/proc/${pid}/ns/${name}`, 'r'));
      return `--${flag}=/proc/${process.pid}/fd/${descriptors.at(-1)}`;
    });
    const nsenter = [tools.nsenter, '--preserve-credentials'];
    const identity = ['--uid', String(process.getuid?.()), '--gid', String(process.getgid?.())];
    const enter = [...nsenter, ...flags, tools.bwrap, '--unshare-user', ...identity, '--cap-drop', 'ALL'];
    await tryToEnter(enter, tools);
    return {
      pid,
      enter,
      enterNetwork: [...nsenter, ...flags.slice(0, 2)],
      enterMounts: [...nsenter, ...flags],
      ended,
      close,
    };
  } catch (error) {
    await close();
    throw explainRefusal(error);
  }
}

async function waitUntilUp(child: ChildProcess): Promise<number> {
  const [, output, errors, info] = child.stdio as [unknown, Readable, Readable, Readable, unknown];
  const failed = Promise.all([text(errors), once(child, 'exit')]).then(([words]) => {
    throw new Error(words || 'bubblewrap ended at once');
  });
  const [report] = await Promise.race([Promise.all([text(info), once(output, 'data')]), failed]);
  return Number(parseObject(report.trim())?.['child-pid']);
}

/** Some machines allow the holder's namespaces, and refuse those of a command inside them. */
async function tryToEnter([nsenter = '', ...args]: string[], { bash }: Tools): Promise<void> {
  const line = [...args, '--ro-bind', '/', '/', bash, '--norc', '-c', ':'];
  const { failure, stderr } = await runProgram(nsenter, line, { env: {} });
  if (failure) throw new Error(stderr.toString() || failure.message, { cause: failure });
}
