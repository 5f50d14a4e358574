import { expect, test } from 'vitest';
import { sandboxed, serve } from './support.js';

const curl = (url: string) => `curl -sSf ${url}`;

test('only listed ports of this machine answer, directly or through the proxy', async () => {
  const [listed, other] = [
    await serve((_, reply) => reply.end('listed')),
    await serve((_, reply) => reply.end('other')),
  ];
  const box = await sandboxed({ terms: () => ({ settings: { allowPort: [listed.port], allowHost: ['a.test'] } }) });
  expect(await box.output(`${curl(listed.url)}; ${curl(`http://localhost:${listed.port}`)}`)).toBe('listedlisted');
  expect(
    await box.succeeding([curl(other.url), curl(`--noproxy '' ${other.url}`), curl(`-p --noproxy '' ${other.url}`)]),
  ).toEqual([]);
  expect(box.refused).toEqual(Array(2).fill({ host: '127.0.0.1', flag: `--allow-port ${other.port}` }));
  expect(await box.output("awk -F: 'NR > 2 { print $1 }' /proc/net/dev | xargs; tail -n +2 /proc/net/route")).toMatch(
    /^lo\b.*$/,
  );
});

test("listed hosts and the project's registries are reached through the user's own proxy, and others are refused", async () => {
  const asked: string[] = [];
  const upstream = await serve(({ url, headers }, reply) => {
    asked.push(`${url} ${headers['proxy-authorization']}`);
    reply.end();
  });
  const box = await sandboxed({
    committed: {
      'package-lock.json': '{"resolved": "http://mirror.test/a.tgz", "funding": {"url": "http://funding.test"}}',
    },
    terms: ({ env }) => ({
      settings: { allowHost: ['*.docs.test'] },
      env: { ...env, http_proxy: upstream.url.replace('//', '//me:made-up@') },
    }),
  });
  await box.run(`echo '{"resolved": "http://later.test/a.tgz"}' > package-lock.json`);
  const [open, closed] = [
    ['a.docs.test', 'mirror.test'],
    ['funding.test', 'later.test', 'mirror.test:8080'],
  ];
  const lines = (hosts: string[]) => hosts.map((host) => curl(`http://${host}/`));
  expect(await box.succeeding(lines([...open, ...closed]))).toEqual(lines(open));
  expect(asked).toEqual(open.map((host) => `http://${host}/ Basic ${btoa('me:made-up')}`));
  expect(await box.output('curl -s http://later.test/; env | grep made-up')).toBe(
    "Chaperone's sandbox refused a connection to later.test. A person can open it with --allow-host later.test.",
  );
});

/** A mock of HTTP matches the host that a request goes to, which a proxy variable would change. */
test('commands are told of no proxy, and reach a registry by its name alone', async () => {
  const asked: string[] = [];
  const upstream = await serve(({ url }, reply) => reply.end(url));
  upstream.server.on('connect', ({ url }, socket) => {
    socket.write('HTTP/1.1 200 OK\r\n\r\n');
    socket.once('data', (greeting) => asked.push(`${url} ${greeting.includes('secure.test')}`) && socket.end());
  });
  const committed = { '.npmrc': 'registry=http://plain.test\n@a:registry=https://secure.test' };
  const direct = await sandboxed({ committed });
  expect(await direct.output('env | grep -i proxy; getent hosts plain.test secure.test other.test | wc -l')).toBe('2');
  expect(direct.refused).toContainEqual({ host: 'other.test', flag: '--allow-host other.test' });

  // The user's own proxy stands in for the hosts.
  const box = await sandboxed({ committed, terms: ({ env }) => ({ env: { ...env, all_proxy: upstream.url } }) });
  expect(await box.output(curl("--noproxy '*' http://plain.test/a"))).toBe('http://plain.test/a');
  await box.run(curl("--noproxy '*' https://secure.test/"));
  expect(asked).toEqual(['secure.test:443 true']);

  // The gateway's address is no way around the list.
  const through = (url: string) => curl(`--noproxy '*' --connect-to ::plain.test: ${url}`);
  expect(await box.succeeding([through('http://other.test/'), through('https://other.test/')])).toEqual([]);
  expect([asked.length, box.refused.map(({ host }) => host)]).toEqual([1, ['other.test', 'other.test']]);
});

test.for([
  ['a host that is open at every port', { allowHost: ['a.test'] }, ''],
  ['a registry at another port', {}, 'registry=https://a.test:8443'],
  ['a registry at a bare address', {}, 'registry=http://192.0.2.1'],
] as const)('commands are told of the proxy for %s, but not for the usual ports', async ([, settings, npmrc]) => {
  const box = await sandboxed({ committed: { '.npmrc': npmrc }, terms: () => ({ settings }) });
  expect(await box.output('echo "$HTTPS_PROXY $NO_PROXY"')).toMatch(/^http:\/\/127\.0\.0\.1:\d+ .*,\*:80,\*:443$/);
});
