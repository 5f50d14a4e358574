import { randomBytes, timingSafeEqual } from 'node:crypto';
import type { IncomingMessage } from 'node:http';

/** A new token, by which a server on loopback tells the agent's requests from those of other programs. */
export function createBearer(): { token: string; isCarriedBy(request: IncomingMessage): boolean } {
  const token = randomBytes(24).toString('hex');
  const expected = Buffer.from(`Bearer ${token}`);
  return {
    token,
    isCarriedBy({ headers }): boolean {
      const given = Buffer.from(headers.authorization ?? '');
      return given.length === expected.length && timingSafeEqual(given, expected);
    },
  };
}
