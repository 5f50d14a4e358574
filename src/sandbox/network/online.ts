import { runProgram } from '../../process/program.js';
import type { Holder } from '../holder.js';
import { findProgram } from '../tools.js';

/**
 * Programs such as Yarn 1 take a machine whose only address is 127.0.0.1 for offline. A second one on the same interface
 * opens nothing. Where `ip` is missing or refuses, the sandbox works without it.
 */
export async function appearOnline({ enterNetwork }: Holder, trustedPath: string[]): Promise<void> {
  const ip = findProgram('ip', [...trustedPath, '/usr/sbin', '/sbin']);
  const [nsenter = '', ...flags] = enterNetwork;
  if (ip !== undefined)
    await runProgram(nsenter, [...flags, ip, 'address', 'add', '127.0.0.2/8', 'dev', 'lo'], { env: {} });
}
