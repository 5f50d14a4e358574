import { PASSED, PATH_START } from '../core/sandbox.js';
import { shellQuote } from '../core/text.js';
import type { Mount } from './files/mounts.js';
import type { Variables } from './variables.js';

const words = (list: string[]): string => list.map(shellQuote).join(' ');

interface Entrance {
  /** The file that `confinementScript` is written to. */
  confinement: string;
  /** A line that starts with this runs outside. */
  pass: string;
  /** `PATH` for such a line. */
  trustedPath: string;
}

/** The program that is given one shell line. It waits until the sandbox is ready, and runs nothing if that never happens. */
export function entranceScript({ confinement, pass, trustedPath }: Entrance): string {
  return `#!/bin/sh
case $1 in ${shellQuote(pass)}*) PATH=${shellQuote(trustedPath)} exec /bin/sh -c "$1" ${PASSED} ;; esac
until [ -e ${shellQuote(confinement)} ]; do
  [ -e "$0" ] && [ -e /proc/${process.pid} ] || exit 126
  command -p sleep 0.02
done
. ${shellQuote(confinement)}
`;
}

interface Confinement {
  enter: string[];
  bash: string;
  mounts: Mount[];
  variables: Variables;
  /** A command that starts in `from` finds itself in `to`. */
  folder: { from: string; to: string };
}

/** Sourced for each command, so it uses only what the shell has built in. */
export function confinementScript({ enter, bash, mounts, variables, folder }: Confinement): string {
  const isName = (name: string): boolean => /^[A-Za-z_]\w*$/.test(name);
  const from = shellQuote(folder.from);
  const exports = Object.entries(variables.set).map(([name, value]) => `${name}=${shellQuote(value)}`);
  return [
    'sandbox_line=$1; sandbox_folder=$PWD; set --',
    `case $PWD/ in ${from}/*) sandbox_folder=${shellQuote(folder.to)}\${PWD#${from}} ;; esac`,
    ...mounts.map(addMount),
    // A hook or an MCP server that has the agent's terminal could type into it.
    'if { true </dev/tty; } 2>/dev/null; then set -- "$@" --ro-bind /dev/null /dev/tty; fi',
    `unset ${variables.unset.filter(isName).join(' ')}`,
    `export ${exports.join(' ')}`,
    ...(PATH_START in variables.set ? [`export PATH="$${PATH_START}\${PATH:-/usr/bin:/bin}"`] : []),
    // Bash would read ~/.bashrc where its input is a socket.
    `exec ${words(enter)} "$@" --chdir "$sandbox_folder" ${shellQuote(bash)} --norc -c "$sandbox_line"`,
    '',
  ].join('\n');
}

function addMount({ args, onlyIf }: Mount): string {
  const add = `set -- "$@" ${words(args)}`;
  if (!onlyIf) return add;
  const path = shellQuote(onlyIf.path);
  const test = onlyIf.is === 'folder' ? `[ -d ${path} ]` : `[ -e ${path} ] && [ ! -d ${path} ]`;
  return `${test} && [ ! -L ${path} ] && ${add}`;
}
