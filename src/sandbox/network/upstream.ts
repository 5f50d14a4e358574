import type { Environment } from '../../core/layout.js';
import type { Target } from './addresses.js';

/** The user's own proxy for a target, if they have one. */
export function upstreamFor({ host, port }: Target, scheme: 'http' | 'https', env: Environment): URL | undefined {
  const read = (name: string): string => env[name] || env[name.toUpperCase()] || '';
  const address = read(`${scheme}_proxy`) || read('all_proxy');
  const isExempt = (entry: string): boolean => {
    const [, domain = '', onlyPort] = /^\*?\.?(.*?)(?::(\d+))?$/.exec(entry.toLowerCase()) ?? [];
    return (entry === '*' || host === domain || host.endsWith(`.${domain}`)) && Number(onlyPort ?? port) === port;
  };
  if (
    address === '' ||
    read('no_proxy')
      .match(/[^\s,]+/g)
      ?.some(isExempt)
  )
    return undefined;
  const whole = address.includes('://') ? address : `http://${address}`;
  const url = URL.canParse(whole) ? new URL(whole) : undefined;
  if (!url || !/^https?:$/.test(url.protocol)) throw new Error('the proxy that the environment names is no HTTP proxy');
  return url;
}

export function signInHeaders({ username, password }: URL): Record<string, string> {
  const pair = `${decodeURIComponent(username)}:${decodeURIComponent(password)}`;
  return username === '' ? {} : { 'proxy-authorization': `Basic ${Buffer.from(pair).toString('base64')}` };
}
