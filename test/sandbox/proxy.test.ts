import { once } from 'node:events';
import { request } from 'node:http';
import { connect } from 'node:net';
import { text } from 'node:stream/consumers';
import { expect, onTestFinished, test } from 'vitest';
import { listHosts } from '../../src/sandbox/network/gateway.js';
import { answerQuery } from '../../src/sandbox/network/names.js';
import { createProxy } from '../../src/sandbox/network/proxy.js';
import { REGISTRY_FILES, readRegistries } from '../../src/sandbox/network/registry-files.js';
import { askForRegistries } from '../../src/sandbox/network/registry-programs.js';
import { serverNameIn } from '../../src/sandbox/network/server-name.js';
import { upstreamFor } from '../../src/sandbox/network/upstream.js';
import { explainRefusal, findTools } from '../../src/sandbox/unavailable.js';
import { policyOf } from '../policy/support.js';
import { tempDir, writeFiles } from '../support/temp.js';
import { serve } from './support.js';

const { signal } = new AbortController();

/** The addresses are made up: whatever the proxy connects to, it gets the test's own server. */
async function proxied(addresses: Record<string, string[]>, env = {}) {
  const site = await serve(({ headers, url }, reply) => reply.end(`${headers.host}${url}`));
  const seen = { resolved: [], connected: [], refused: [] };
  const network = {
    resolve: async (host: string) => seen.resolved.push(host) && addresses[host],
    connect: async (list: string[]) => seen.connected.push(...list) && connect(site.port, '127.0.0.1'),
  };
  const proxy = createProxy({ isListed: async ({ host }) => host !== 'unlisted.test', env, network }, (refused) =>
    seen.refused.push(refused),
  );
  await once(proxy.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => void proxy.close().closeAllConnections());
  const to = { host: '127.0.0.1', port: (proxy.address() as { port: number }).port };
  async function get(path: string, headers = {}) {
    const [answer] = await once(request({ ...to, path, headers }).end(), 'response');
    return `${answer.statusCode} ${await text(answer)}`;
  }
  function tunnel(address: string) {
    const socket = connect(to);
    socket.write(`CONNECT ${address} HTTP/1.1\r\n\r\nGET /inner HTTP/1.0\r\nHost: tunnelled\r\n\r\n`);
    return text(socket);
  }
  return { ...seen, get, tunnel };
}

test('a listed host is reached at the address that was looked at, and an unlisted one is not looked up', async () => {
  const { get, tunnel, resolved, connected } = await proxied({ 'a.test': ['192.0.2.1'] });
  expect(await get('http://A.test./page?x', { host: 'other.test' })).toBe('200 a.test./page?x');
  expect(await tunnel('a.test:443')).toMatch(/^HTTP\/1.1 200 .*tunnelled\/inner$/s);
  expect(await tunnel('unlisted.test:443')).toMatch(/^HTTP\/1.1 403 .*--allow-host unlisted.test/s);
  expect([await get('/page'), await tunnel('a.test:99999'), await tunnel('a.test')]).toEqual(
    Array(3).fill(expect.stringContaining('400')),
  );
  expect([resolved, connected]).toEqual([
    ['a.test', 'a.test'],
    ['192.0.2.1', '192.0.2.1'],
  ]);
});

test.for(['127.0.0.2', '0.0.0.0', '::1', '::ffff:127.0.0.1', '169.254.0.7', 'fe80::7'])(
  'a listed name that resolves to %s is refused',
  async (address) => {
    const { get, tunnel, connected, refused } = await proxied({ 'a.test': ['192.0.2.1', address] });
    expect([await get('http://a.test/'), await tunnel('a.test:443')]).toEqual(
      Array(2).fill(expect.stringContaining('403')),
    );
    expect([connected, refused[0]]).toEqual([[], { host: 'a.test', flag: null }]);
  },
);

test("a tunnel goes through the user's own proxy, but for the hosts that it exempts", async () => {
  const upstream = await serve(() => {});
  upstream.server.on('connect', ({ url }, socket) => socket.end(`HTTP/1.1 200 OK\r\n\r\nupstream to ${url}`));
  const { tunnel, resolved } = await proxied({}, { HTTPS_PROXY: upstream.url });
  expect([await tunnel('a.test:443'), resolved]).toEqual([expect.stringContaining('upstream to a.test:443'), []]);

  const env = { https_proxy: 'proxy.test:3128', NO_PROXY: '.corp.test, b.test:8443' };
  const direct = ['corp.test', 'a.corp.test', 'mycorp.test', 'b.test'].filter(
    (host) => !upstreamFor({ host, port: 443 }, 'https', env),
  );
  expect(direct).toEqual(['corp.test', 'a.corp.test']);
});

test("the flag decides first, then the policy's fetch rules, then the registries", async () => {
  const policy = policyOf(
    'extends: balanced\nallow: [{fetch: "*.docs.test"}]\ndeny: [{fetch: [banned.test, flagged.test]}]',
  );
  const terms = { policy, settings: { allowHost: ['flagged.test'] }, env: {}, workspace: '/project' };
  const isListed = listHosts(terms, { registries: ['banned.test:443', 'mirror.test:443'], files: [], signal });
  const hosts = ['flagged.test', 'a.docs.test', 'mirror.test', 'banned.test', 'docs.test', 'a.mirror.test'];
  expect(await Promise.all(hosts.map((host) => isListed({ host, port: 443 })))).toEqual([
    true,
    true,
    true,
    false,
    false,
    false,
  ]);
});

test.for<[string, string, string[]]>([
  [
    'yarn.lock',
    '  resolved "https://a.test/a.tgz#1"',
    ['a.test:443', 'registry.yarnpkg.com:443', 'repo.yarnpkg.com:443'],
  ],
  ['Gemfile', 'source "https://rubygems.org"', ['index.rubygems.org:443', 'rubygems.org:443']],
  [
    'composer.json',
    '{"homepage": "https://home.test", "repositories": [{"type": "composer", "url": "https://a.test"}]}',
    ['a.test:443', 'api.github.com:443', 'codeload.github.com:443', 'packagist.org:443', 'repo.packagist.org:443'],
  ],
  [
    'nuget.config',
    '<add key="own" value="https://a.test/v3" /><add key="http_proxy" value="http://b.test" />',
    ['a.test:443'],
  ],
  [
    'pip.conf',
    'extra-index-url =\n  https://a.test\n  https://b.test\nproxy = http://c.test',
    ['a.test:443', 'b.test:443'],
  ],
  ['package-lock.json', '"resolved": "http://localhost:5432/a.tgz"', []],
  ['.npmrc', '@own:registry=http://localhost:4873\n# registry=https://old.test', ['localhost:4873']],
  [
    'uv.lock',
    'source = { registry = "https://a.test/simple" }\nsdist = { url = "https://files.test/a" }',
    ['a.test:443', 'files.test:443'],
  ],
  [
    'pyproject.toml',
    '[project.urls]\nurl = "https://home.test"\n[[tool.uv.index]]\nurl = "https://a.test"',
    ['a.test:443'],
  ],
  ['requirements.txt', '--extra-index-url https://me:made-up@a.test:8443/simple', ['a.test:8443']],
  ['Cargo.lock', 'source = "registry+https://forge.test/org/crates.test-index"', ['*.crates.test:443']],
  ['Gemfile.lock', 'GIT\n  remote: https://forge.test/a\nGEM\n  remote: https://a.test/', ['a.test:443']],
  [
    'pom.xml',
    '<url>https://home.test</url><repository><id>a</id><url>https://a.test</url></repository>',
    ['a.test:443'],
  ],
  ['gradle-wrapper.properties', 'distributionUrl=https\\://a.test/gradle.zip', ['a.test:443']],
])('reads the registries of %s', ([name, content, registries]) => {
  expect(REGISTRY_FILES).toContain(name);
  expect(readRegistries([`${tempDir({ [name]: content })}/${name}`], {})).toEqual(registries);
});

test("a project file opens its toolchain's default registry, and the user's settings their mirrors", () => {
  expect(readRegistries(['/absent/App.csproj'], {})).toEqual(['api.nuget.org:443', 'globalcdn.nuget.org:443']);
  const HOME = tempDir({
    '.config/go/env': 'GOPROXY=https://a.test,http://localhost:3000|direct\nGOAUTH=https://other.test',
    '.bundle/config': 'BUNDLE_MIRROR__HTTPS://GEMS__TEST/: "https://b.test"',
  });
  expect(readRegistries([], { HOME })).toEqual(['a.test:443', 'b.test:443', 'localhost:3000']);
});

test.for([
  ['https://own.test', ['own.test:443', 'sum.test:443', 'storage.googleapis.com:443']],
  ['https://mirror.test', ['mirror.test:443', 'sum.test:443']],
] as const)(
  "with GOPROXY=%s, the host of Go's downloads is open only if that is Go's own proxy",
  async ([GOPROXY, hosts]) => {
    const bin = tempDir();
    writeFiles(bin, { go: '#!/bin/sh\necho "${GOPROXY:-https://own.test},direct"; [ -z "$3" ] || echo sum.test' });
    expect(await askForRegistries(new Set(['go.mod']), [bin], { GOPROXY }, signal)).toEqual(hosts);
  },
);

test('Cargo is asked for its registry, which no file names before the first dependency', async () => {
  const { HOME, RUSTUP_HOME } = process.env;
  const hosts = await askForRegistries(
    new Set(['Cargo.toml']),
    process.env.PATH.split(':'),
    { HOME, RUSTUP_HOME },
    signal,
  );
  expect(hosts).toEqual([expect.stringMatching(/^\*\.crates\..*:443$/)]);
});

test('a query or a greeting that is cut short names no host', async () => {
  const query = Buffer.concat([Buffer.alloc(12), Buffer.from('\x01a\x04test\0\0\x01\0\x01')]);
  const answers = await Promise.all(
    [0, 12, 15, query.length - 1, query.length].map((length) =>
      answerQuery(query.subarray(0, length), async () => true),
    ),
  );
  expect(answers.map(Boolean)).toEqual([false, false, false, false, true]);
  expect([0, 44, 200].map((length) => serverNameIn(Buffer.alloc(length, 22)))).toEqual([
    undefined,
    undefined,
    undefined,
  ]);
});

test('npm and Maven are asked for the registries that no file names', async () => {
  const env = { HOME: tempDir({ '.npmrc': 'registry=https://own.test/' }) };
  const ask = (name: string) => askForRegistries(new Set([name]), process.env.PATH.split(':'), env, signal);
  expect(await ask('package.json')).toEqual(['own.test:443']);
  expect(await ask('pom.xml')).toEqual([expect.stringMatching(/maven.*:443$/)]);
});

test.for([
  ['/proc/sys/kernel/apparmor_restrict_unprivileged_userns', '1\n', /^AppArmor.*denied.*profile/],
  ['/proc/self/status', 'Name:\tnode\nSeccomp:\t2\n', /Docker.*denied.*seccomp=unconfined/],
  ['/proc/sys/user/max_user_namespaces', '0\n', /no user namespaces.*denied.*sysctl/],
] as const)('a refusal is explained by %s', ([file, content, says]) => {
  expect(explainRefusal('denied', (path) => (path === file ? content : '')).message).toMatch(says);
});

test('macOS is told that it has none', () => {
  expect(() => findTools([], 'darwin')).toThrow(/macOS has none yet/);
});
