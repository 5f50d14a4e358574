import { join } from 'node:path';
import type { Environment } from '../core/layout.js';
import { PATH_START } from '../core/sandbox.js';
import { looksSecret } from '../core/secret-values.js';
import type { SandboxTerms } from './terms.js';

/** These lead to a socket or a proxy that does not exist inside. */
const OUT_OF_REACH = [
  'SSH_AUTH_SOCK',
  'DBUS_SESSION_BUS_ADDRESS',
  'DISPLAY',
  'WAYLAND_DISPLAY',
  'all_proxy',
  'ALL_PROXY',
];

/** Git refuses to start if one of these is missing from its numbered list. */
const GIT_SETTING_NAME = /^GIT_CONFIG_KEY_\d+$/;
const GIT_SETTING_VALUE = /^GIT_CONFIG_VALUE_\d+$/;

const LOCAL_HOSTS = ['localhost', '127.0.0.1', '::1', '0.0.0.0', '.localhost'];

/** A client that reads these, as axios does, then leaves the proxy out wherever the gateway's address serves. */
const USUAL_PORTS = ['*:80', '*:443'];

const PROXY_NAMES = [
  'http_proxy',
  'https_proxy',
  'HTTP_PROXY',
  'HTTPS_PROXY',
  'npm_config_proxy',
  'npm_config_https_proxy',
  'YARN_HTTP_PROXY',
  'YARN_HTTPS_PROXY',
];

/** Package managers' own names for a proxy, which would win over the usual ones. */
const OWN_PROXY_NAME = /^(?:npm_config_(?:https?_)?proxy|yarn_https?_proxy|pip_proxy|cargo_http_proxy)$/i;

export interface Variables {
  unset: string[];
  set: Record<string, string>;
}

/** What the sandbox changes in the way that tools work. */
export interface Adjustments {
  temp: string;
  /** Undefined where commands are not told of the proxy. */
  proxyPort: number | undefined;
  /** Settings of git that overrule the user's. */
  gitSettings: [name: string, value: string][];
  /** Variables that tools need in order to work as they do outside. */
  forTools: Record<string, string>;
  /** Folders that go before the rest of `PATH`. */
  firstOnPath: string[];
}

/** Those of the variables that commands do not get, because they look like secrets. */
export function listSecretVariables(env: Environment, { settings }: SandboxTerms): string[] {
  return Object.keys(env).filter(
    (name) => looksSecret(name, env[name] ?? '') && !GIT_SETTING_NAME.test(name) && !settings.allowEnv?.includes(name),
  );
}

/** How the environment inside differs from the one outside. */
export function variablesFor(terms: SandboxTerms, adjustments: Adjustments): Variables {
  const { temp, proxyPort, gitSettings, forTools, firstOnPath } = adjustments;
  const { settings, agent } = terms;
  const env = { ...terms.env, ...agent.variables };
  const closed = [
    ...listSecretVariables(env, terms),
    ...OUT_OF_REACH.filter((name) => !settings.allowEnv?.includes(name)),
  ];
  const proxyNames = [...PROXY_NAMES, ...Object.keys(env).filter((name) => OWN_PROXY_NAME.test(name))];
  const ownJavaOptions = closed.includes('JAVA_TOOL_OPTIONS') ? '' : env.JAVA_TOOL_OPTIONS;
  return {
    unset: [PATH_START, ...closed, ...agent.withheld, ...proxyNames],
    set: {
      ...all(
        closed.filter((name) => GIT_SETTING_VALUE.test(name)),
        '',
      ),
      ...addGitSettings(Number(env.GIT_CONFIG_COUNT) || 0, gitSettings),
      ...(proxyPort !== undefined && proxyVariables(proxyNames, proxyPort, ownJavaOptions)),
      ...all(['TMPDIR', 'TMP', 'TEMP', 'XDG_RUNTIME_DIR'], temp),
      // Chromium does not start without a folder that it can write its crash reports to.
      CHROME_CONFIG_HOME: join(temp, 'chrome'),
      ...forTools,
      ...(firstOnPath.length > 0 && { [PATH_START]: `${firstOnPath.join(':')}:` }),
    },
  };
}

function all(names: string[], value: string): Record<string, string> {
  return Object.fromEntries(names.map((name) => [name, value]));
}

/** They follow the `count` that the user's own variables hold. */
function addGitSettings(count: number, settings: Adjustments['gitSettings']): Record<string, string> {
  if (settings.length === 0) return {};
  const numbered = settings.flatMap(([name, value], at) => [
    [`GIT_CONFIG_KEY_${count + at}`, name],
    [`GIT_CONFIG_VALUE_${count + at}`, value],
  ]);
  return { ...Object.fromEntries(numbered), GIT_CONFIG_COUNT: String(count + settings.length) };
}

function proxyVariables(names: string[], port: number, ownJavaOptions: string | undefined): Record<string, string> {
  return {
    ...all(names, `http://127.0.0.1:${port}`),
    ...all(['no_proxy', 'NO_PROXY'], [...LOCAL_HOSTS, ...USUAL_PORTS].join(',')),
    npm_config_noproxy: LOCAL_HOSTS.join(','),
    NODE_USE_ENV_PROXY: '1',
    JAVA_TOOL_OPTIONS: javaOptions(ownJavaOptions, port),
  };
}

/** Java reads no proxy from the environment. */
function javaOptions(own: string | undefined, port: number): string {
  const proxies = ['http', 'https'].map((scheme) => `-D${scheme}.proxyHost=127.0.0.1 -D${scheme}.proxyPort=${port}`);
  const local = '-Dhttp.nonProxyHosts=localhost|127.*|[::1]';
  return [own, ...proxies, local, '-Daether.connector.http.useSystemProperties=true'].filter(Boolean).join(' ');
}
