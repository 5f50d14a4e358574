import { messageOf } from '../core/errors.js';
import { describeObstacle, type Obstacle } from '../core/obstacle.js';
import { oneLine } from '../core/text.js';
import { readText } from '../system/read-text.js';
import { findProgram, type Tools } from './tools.js';

export class SandboxUnavailable extends Error {
  constructor(
    readonly obstacle: Obstacle,
    options?: ErrorOptions,
  ) {
    super(describeObstacle(obstacle), options);
  }
}

const PACKAGES: Record<keyof Tools, string> = { bwrap: 'bubblewrap', nsenter: 'util-linux', bash: 'bash' };

/** What the kernel's files say on machines that refuse user namespaces. The first row that fits is the cause. */
const REFUSALS: (Obstacle & { file: string; shows: RegExp })[] = [
  {
    file: '/proc/sys/kernel/osrelease',
    shows: /-Microsoft$/m,
    cause: 'WSL 1 has no user namespaces.',
    cure: 'Convert the distribution with `wsl --set-version NAME 2`.',
  },
  {
    file: '/proc/sys/user/max_user_namespaces',
    shows: /^0$/m,
    cause: 'The kernel allows no user namespaces.',
    cure: 'Run `sudo sysctl user.max_user_namespaces=15000`.',
  },
  {
    file: '/proc/sys/kernel/unprivileged_userns_clone',
    shows: /^0$/m,
    cause: 'The kernel allows user namespaces only to root.',
    cure: 'Run `sudo sysctl kernel.unprivileged_userns_clone=1`.',
  },
  {
    file: '/proc/self/status',
    shows: /^Seccomp:\s*2$/m,
    cause: "A seccomp filter, such as Docker's default one, keeps bubblewrap from starting.",
    cure: 'Start the container with `--security-opt seccomp=unconfined --security-opt apparmor=unconfined --security-opt systempaths=unconfined`, or let the container be the sandbox and use --no-sandbox.',
  },
  {
    file: '/proc/sys/kernel/apparmor_restrict_unprivileged_userns',
    shows: /^1$/m,
    cause: "AppArmor restricts user namespaces, as it does on Ubuntu 24.04 and GitHub's runners.",
    cure: 'Add the AppArmor profile from docs/sandbox.md, or on a throwaway machine run `sudo sysctl kernel.apparmor_restrict_unprivileged_userns=0`.',
  },
];

export function findTools(folders: string[], platform: string = process.platform): Tools {
  if (platform !== 'linux') {
    const cause = 'The sandbox needs Linux or WSL 2; macOS has none yet.';
    throw new SandboxUnavailable({ cause, cure: 'Use --no-sandbox, or work in a Linux virtual machine.' });
  }
  function find(name: keyof Tools): string {
    const path = findProgram(name, folders);
    if (path !== undefined) return path;
    const cure = `Install it, as with \`sudo apt-get install ${PACKAGES[name]}\`, or use --no-sandbox.`;
    throw new SandboxUnavailable({ cause: `The sandbox needs ${name}, which is not on PATH.`, cure });
  }
  return { bwrap: find('bwrap'), nsenter: find('nsenter'), bash: find('bash') };
}

/** For a start of bubblewrap that failed with this error. */
export function explainRefusal(error: unknown, read: (file: string) => string = readText): SandboxUnavailable {
  const known = REFUSALS.find(({ file, shows }) => shows.test(read(file)));
  return new SandboxUnavailable(
    {
      cause: `${known?.cause ?? 'The sandbox could not start.'} It failed with "${oneLine(messageOf(error), 300)}".`,
      cure:
        known?.cure ?? 'Make `bwrap --unshare-all --dev-bind / / --proc /proc true` work here, or use --no-sandbox.',
    },
    { cause: error },
  );
}
