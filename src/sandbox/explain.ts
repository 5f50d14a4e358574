// The kernel does not say that it was the sandbox that stopped a command. So the command's own words are read.
import { existsSync } from 'node:fs';
import { dirname, join, relative, resolve } from 'node:path';
import { THE_SANDBOX } from '../core/sandbox.js';
import { shellQuote } from '../core/text.js';
import { realFiles, realPath } from '../shell/files.js';
import { readText } from '../system/read-text.js';
import { isWithin } from '../system/within.js';
import type { MountSpec } from './files/mounts.js';
import type { SandboxTerms } from './terms.js';
import { listSecretVariables } from './variables.js';

const MOST_OF_A_KIND = 3;

const READ_ONLY = /read-only file ?system|\bEROFS\b/i;
const GIT_CONFIG_BUSY = /could not write config file .*: Device or resource busy/;
const REFUSED = /ECONNREFUSED|connection.?refused|(?:failed|unable|n[o']t) (?:to )?connect/i;

/** In quotes, a path may hold spaces. */
const PATH = /["'`‘](\/[^"'`’\n]+)["'`’]|(?<![\w./])(\/[^\s"'`’:,;()]+)/g;
const PORT = /(?::|\bport[ =]|', )(\d{2,5})\b/g;

export interface Walls {
  specs: MountSpec[];
  home: string;
  /** The configuration of the workspace's repository. */
  gitConfig: string | undefined;
  /** The ports of this machine that commands reach. */
  openPorts: number[];
}

/** For the output of a command that failed: one sentence for each thing that a flag would have opened. */
export function explainOutput(output: string, walls: Walls): string[] {
  const lines = output.split('\n');
  const config =
    walls.gitConfig !== undefined && GIT_CONFIG_BUSY.test(output) ? [describeReadOnly(walls.gitConfig)] : [];
  return [explainPaths(lines, walls), config, explainPorts(lines, walls)].flatMap((sentences) =>
    [...new Set(sentences)].slice(0, MOST_OF_A_KIND),
  );
}

export function describeHidden({ specs }: Walls, terms: SandboxTerms): string[] {
  const { workspace } = terms;
  const files = specs
    .filter(({ access, path }) => access === 'none' && isWithin(workspace, path) && existsSync(path))
    .map(({ path }) => relative(workspace, path));
  const advise = (names: string[], flag: string): string[] => {
    const shown = names.slice(0, MOST_OF_A_KIND).map(shellQuote);
    const more = names.length > shown.length ? ' and more' : '';
    return names.length === 0
      ? []
      : [`${THE_SANDBOX} hides ${shown.join(', ')}${more}. If the checks need one, give ${flag} ${shown[0]}.`];
  };
  // No flag opens the keys to the model.
  const variables = listSecretVariables(terms.env, terms).filter((name) => !terms.agent.withheld.includes(name));
  return [...advise(files, '--allow-read'), ...advise(variables, '--allow-env')];
}

function explainPaths(lines: string[], walls: Walls): string[] {
  return passagesAround(lines, READ_ONLY, /(?<![\w.])\//).flatMap((passage) => {
    // A line may begin with the path of the program that prints it.
    const named = Array.from(passage.matchAll(PATH), ([, quoted, plain]) => quoted ?? plain ?? '').at(-1);
    const path = named === undefined ? undefined : realPath(realFiles, resolve(named));
    return path !== undefined && canBeOpened(path, walls) ? [adviseOn(path, walls.home)] : [];
  });
}

/** Each line that shows the sign. Where it lacks the detail, as in a list of causes, the lines before it come with it. */
function passagesAround(lines: string[], sign: RegExp, detail: RegExp): string[] {
  return lines.flatMap((line, at) => {
    if (!sign.test(line)) return [];
    return detail.test(line) ? line : lines.slice(Math.max(0, at - 3), at + 1).join('\n');
  });
}

/** No flag opens what is hidden, or what is guarded within a folder that commands write. */
function canBeOpened(path: string, { specs }: Walls): boolean {
  const around = specs.filter((spec) => isWithin(spec.path, path)).sort((a, b) => a.path.length - b.path.length);
  const isGuarded = around.some(({ access, path }) => access === 'write' && path !== '/tmp');
  return !isGuarded && (around.at(-1)?.access ?? 'read') === 'read';
}

/** The flag needs a path that exists. It should not be one as wide as the home folder. */
function adviseOn(path: string, home: string): string {
  if (existsSync(path)) return describeReadOnly(path);
  const folder = dirname(path);
  if (!existsSync(folder)) return adviseOn(folder, home);
  const shared = [
    home,
    join(home, '.config'),
    join(home, '.local'),
    join(home, '.local/share'),
    join(home, '.local/state'),
  ];
  if (!shared.includes(folder) && folder.split('/').length > 2) return describeReadOnly(folder);
  return `${THE_SANDBOX} keeps commands from creating ${path}. A person can create it, and open it with --allow-write ${shellQuote(path)}.`;
}

function describeReadOnly(path: string): string {
  return `${THE_SANDBOX} keeps ${path} read-only. A person can open it with --allow-write ${shellQuote(path)}.`;
}

/** A port on which nothing listens outside either is not the sandbox's doing. */
function explainPorts(lines: string[], { openPorts }: Walls): string[] {
  const passages = passagesAround(lines, REFUSED, new RegExp(PORT.source));
  if (passages.length === 0) return [];
  const named = passages.flatMap((passage) => Array.from(passage.matchAll(PORT), ([, port]) => Number(port)));
  const start = `${THE_SANDBOX} has a localhost of its own.`;
  if (named.length === 0)
    return [`${start} If this needs a service of the machine, a person can open it with --allow-port PORT.`];
  const listening = listeningPorts();
  return named
    .filter((port) => listening.includes(port) && !openPorts.includes(port))
    .map((port) => `${start} A person can open the machine's port ${port} with --allow-port ${port}.`);
}

function listeningPorts(): number[] {
  const tables = readText('/proc/net/tcp') + readText('/proc/net/tcp6');
  // The columns are the local address, the remote one and the state, of which 0A is LISTEN.
  return Array.from(tables.matchAll(/:(\w{4}) \w+:0000 0A /g), ([, port = '']) => Number.parseInt(port, 16));
}
