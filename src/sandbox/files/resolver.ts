import { existsSync, realpathSync, writeFileSync } from 'node:fs';
import { hostname } from 'node:os';
import { basename, join } from 'node:path';
import { readText } from '../../system/read-text.js';
import { isLoopback } from '../network/addresses.js';
import type { MountSpec } from './mounts.js';

/** Sends the lookups of commands to the sandbox's name server. Without `resolv.conf`, they go there anyway. */
export function resolverSpecs(own: string): MountSpec[] {
  const contents = { '/etc/resolv.conf': 'nameserver 127.0.0.1\n', '/etc/hosts': localLines(readText('/etc/hosts')) };
  return Object.entries(contents)
    .filter(([path]) => existsSync(path))
    .map(([path, content]): MountSpec => {
      const source = join(own, basename(path));
      writeFileSync(source, content);
      return { path: realpathSync(path), access: 'read', source };
    });
}

/** Another machine's address leads nowhere inside, so its name has to go to the name server too. */
function localLines(hosts: string): string {
  const isLocal = ([address = '', ...names]: string[]): boolean => isLoopback(address) || names.includes(hostname());
  const lines = hosts.split('\n').filter((line) => isLocal(line.trim().split(/\s+/)));
  return `${lines.join('\n')}\n`;
}
