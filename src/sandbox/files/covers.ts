import { createHash } from 'node:crypto';
import { readFileSync, writeFileSync } from 'node:fs';
import { join, relative } from 'node:path';
import { childOf } from '../../shell/files.js';
import { OUT_OF_REACH, tolerate } from '../../system/expected-errors.js';
import { sha256 } from '../../system/hash.js';
import { entriesOf } from '../../system/look-at.js';
import { readText } from '../../system/read-text.js';
import { isWithin } from '../../system/within.js';
import { fieldsOf, git } from '../../workspace/git.js';
import type { MountSpec } from './mounts.js';
import { type Checkout, ensureExcludeFile } from './repository.js';

/** A line of `.npmrc` that signs in. The others name the registries, which npm cannot do without. */
const NPM_SIGN_IN = /^[^=]*(?:_auth|password|username|token|\bkey|cert\b|otp)|:\/\/[^/\s]*@/i;

/** The user's proxy is out of reach inside. */
const NPM_PROXY = /^\s*(?:https?-)?proxy\s*=/;

/** Writes a file for the sandbox to show in place of another, and gives its path. */
type WriteStandIn = (path: string, content: Buffer | string) => string;

/** Hides the secrets in a way that leaves git and npm working. Stand-ins are kept in `own`. */
export async function coverSecrets(
  secrets: string[],
  checkout: Checkout | undefined,
  own: string,
): Promise<MountSpec[]> {
  const writeStandIn: WriteStandIn = (path, content) => {
    const standIn = join(own, `stand-in-${sha256(path).slice(0, 16)}`);
    writeFileSync(standIn, content);
    return standIn;
  };
  const inside = secrets.filter((path) => checkout && isWithin(checkout.root, path));
  const outside = secrets
    .filter((path) => !inside.includes(path))
    .map((path): MountSpec => {
      const lines = path.endsWith('/.npmrc') ? contentOf(path)?.toString().split('\n') : undefined;
      const kept = lines?.filter((line) => !NPM_SIGN_IN.test(line) && !NPM_PROXY.test(line));
      const standIn = kept && writeStandIn(path, kept.join('\n'));
      return { path, access: 'none', standIn };
    });
  return [...outside, ...(checkout && inside.length > 0 ? await coverInCheckout(inside, checkout, writeStandIn) : [])];
}

/**
 * `git add -A` would commit the cover in place of a file. So git is told to ignore the untracked ones. A tracked one can be read from
 * git's objects anyway, so only what git does not have of it is hidden.
 */
async function coverInCheckout(
  secrets: string[],
  checkout: Checkout,
  writeStandIn: WriteStandIn,
): Promise<MountSpec[]> {
  const { root } = checkout;
  const names = secrets.map((path) => relative(root, path));
  const listing = await git(['--literal-pathspecs', 'ls-files', '-z', '--stage', '--', ...names], { cwd: root });
  const tracked = new Map(
    fieldsOf(listing).map((entry) => [join(root, entry.slice(entry.indexOf('\t') + 1)), entry.split(' ')[1] ?? '']),
  );
  function untrackedAt(path: string): string[] {
    if (![...tracked.keys()].some((file) => isWithin(path, file))) return [path];
    return entriesOf(path).flatMap(({ name }) => untrackedAt(childOf(path, name)));
  }
  const untracked = secrets.flatMap(untrackedAt);
  const specs = untracked.map((path): MountSpec => ({ path, access: 'none' }));
  for (const [path, id] of tracked) {
    const content = contentOf(path);
    if (content === undefined || blobId(content, id.length) === id) continue;
    specs.push({
      path,
      access: 'none',
      standIn: writeStandIn(path, await git(['cat-file', 'blob', id], { cwd: root })),
    });
  }
  if (untracked.length === 0) return specs;
  const exclude = ensureExcludeFile(checkout);
  const rules = untracked.map(
    (path) =>
      `/${relative(root, path)
        .replace(/[\\*?[ ]/g, '\\$&')
        .replaceAll('\n', '?')}`,
  );
  const source = writeStandIn(exclude, [readText(exclude), ...rules, ''].join('\n'));
  return [...specs, { path: exclude, access: 'read', source }];
}

function blobId(content: Buffer, digits: number): string {
  return createHash(digits === 40 ? 'sha1' : 'sha256')
    .update(`blob ${content.length}\0`)
    .update(content)
    .digest('hex');
}

/** Undefined where the path holds no file that a command could read. */
function contentOf(path: string): Buffer | undefined {
  return tolerate([...OUT_OF_REACH, 'EISDIR'], () => readFileSync(path));
}
