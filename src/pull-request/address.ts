// From a remote's address to a repository as GitHub names it.
import { type Place, runAsUser } from './remote-git.js';
import type { NamedRemote } from './remotes.js';

export const GITHUB = 'github.com';

export interface Hosted {
  host: string;
  owner: string;
  name: string;
}

const HOST = String.raw`(?:[^@/]*@)?(?<host>\w[\w.-]*)`;
const PATH = String.raw`(?<owner>[\w.-]+)/(?<name>[\w.-]+?)(?:\.git)?/?$`;
const FORMS = [
  new RegExp(String.raw`^(?<scheme>https?|git|ssh|git\+ssh)://${HOST}(?::\d+)?/${PATH}`),
  new RegExp(`^${HOST}:/?${PATH}`),
];

/** Undefined for a folder, or for an address of another form than HOST/OWNER/NAME. */
export async function findHosted({ addresses }: NamedRemote, place: Place): Promise<Hosted | undefined> {
  const parts = addresses.flatMap((address) => FORMS.map((form) => form.exec(address)?.groups)).find(Boolean);
  if (!parts) return undefined;
  const { scheme = 'ssh', host = '', owner = '', name = '' } = parts;
  const real = scheme.endsWith('ssh') && host !== GITHUB ? await behindAlias(host, place) : host;
  return { host: real.toLowerCase().replace(/^(ssh|www)\.(?=github\.com$)/, ''), owner, name };
}

/** People with two accounts give the host a name of their own in ssh's settings. `-G` only prints those. */
async function behindAlias(host: string, place: Place): Promise<string> {
  const { stdout } = await runAsUser('ssh', ['-G', host], place);
  return /^hostname (\w[\w.-]*)$/m.exec(stdout.toString())?.[1] ?? host;
}
