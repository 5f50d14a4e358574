import { execFileSync, spawn } from 'node:child_process';
import { createHash } from 'node:crypto';
import { once } from 'node:events';
import { existsSync, mkdirSync, readdirSync, readFileSync } from 'node:fs';
import { createServer } from 'node:net';
import { join } from 'node:path';
import { execa } from 'execa';
import { expect, onTestFinished, test } from 'vitest';
import { repository } from '../support/cli.js';
import { bash, DONE, scenario } from '../support/scenario.js';
import { tempDir, writeFiles } from '../support/temp.js';
import { serve } from './support.js';

const IS_ROOT = process.getuid() === 0;
const NOBODY = 65_534;
const AS_NOBODY = ['setpriv', `--reuid=${NOBODY}`, `--regid=${NOBODY}`, '--clear-groups'];

const RUST = execFileSync('rustc', ['--print', 'sysroot'], { encoding: 'utf8' }).trim();

/** How to start the built command as each user. Whoever runs the tests is one of them, and becomes the other. */
function launcherFor(user: string, root: string) {
  const inPlace = { from: repository, rust: RUST };
  if (user === 'root') return { launcher: IS_ROOT ? [] : ['unshare', '--map-root-user'], ...inPlace };
  if (!IS_ROOT) return { launcher: [], ...inPlace };
  execFileSync('chown', ['-R', `${NOBODY}:${NOBODY}`, root]);
  // The repository and Rust may lie in root's home, so they are shown at other paths in a mount namespace of its own.
  const [from, rust] = [join(root, 'chaperone'), join(root, 'rust')];
  for (const folder of [from, rust]) mkdirSync(folder);
  const show = 'mount --bind -o ro "$1" "$2" && mount --bind -o ro "$3" "$4" && shift 4 && exec "$@"';
  const launcher = ['unshare', '--mount', 'sh', '-c', show, 'sh', repository, from, RUST, rust, ...AS_NOBODY];
  return { launcher, from, rust };
}

async function startPostgres() {
  const bin = join('/usr/lib/postgresql', readdirSync('/usr/lib/postgresql').sort().at(-1), 'bin');
  const data = tempDir();
  const owner = { cwd: data, env: {}, ...(IS_ROOT && { uid: NOBODY, gid: NOBODY }) };
  if (IS_ROOT) execFileSync('chown', [String(NOBODY), data]);
  await execa(join(bin, 'initdb'), ['-D', data, '-U', 'app', '-A', 'trust', '--no-sync'], owner);
  const probe = createServer().listen(0, '127.0.0.1');
  await once(probe, 'listening');
  const { port } = probe.address() as { port: number };
  await once(probe.close(), 'close');
  const server = spawn(join(bin, 'postgres'), ['-D', data, '-p', String(port), '-h', '127.0.0.1', '-k', ''], owner);
  const ended = once(server, 'exit');
  onTestFinished(async () => void (server.kill('SIGQUIT') && (await ended)));
  let log = '';
  server.stderr.on('data', (text) => {
    log += text;
  });
  await expect.poll(() => log).toContain('ready to accept connections');
  return port;
}

const PARENT = '<groupId>sample</groupId><artifactId>parent</artifactId><version>1</version>';
const pom = (body: string) => `<project><modelVersion>4.0.0</modelVersion>${body}<packaging>pom</packaging></project>`;

/** Stands in for the user's own proxy, and for the npm registry and the Maven mirror behind it. */
function serveRegistries() {
  const source = tempDir({
    'package/package.json': '{"name":"tiny","version":"1.0.0"}',
    'package/index.js': 'module.exports = "tiny works"',
  });
  const tarball = execFileSync('tar', ['-czf', '-', 'package'], { cwd: source });
  const dist = { tarball: 'http://npm.test/tiny.tgz', shasum: createHash('sha1').update(tarball).digest('hex') };
  const content = {
    'http://npm.test/tiny': JSON.stringify({
      name: 'tiny',
      'dist-tags': { latest: '1.0.0' },
      versions: { '1.0.0': { name: 'tiny', version: '1.0.0', dist } },
    }),
    [dist.tarball]: tarball,
    'http://maven.test/sample/parent/1/parent-1.pom': pom(PARENT),
  };
  return serve(({ url }, reply) => reply.writeHead(url in content ? 200 : 404).end(content[url]));
}

const PROJECT = {
  '.gitignore': 'node_modules\ntarget\n__pycache__\n.env\nacceptance\n',
  'package.json': '{"name":"sample","scripts":{"prepare":"git config core.hooksPath .hooks"}}',
  'test_sum.py': 'def test_sum(tmp_path):\n    (tmp_path / "a").write_text("a")\n',
  'Cargo.toml': '[package]\nname = "sample"\nversion = "0.1.0"\n',
  'src/lib.rs': '#[test]\nfn adds() { assert_eq!(1 + 1, 2); }\n',
  'pom.xml': pom(`<parent>${PARENT}<relativePath/></parent><artifactId>child</artifactId>`),
  'use-cache': '#!/bin/sh\necho " new" >> ~/.cache/tool/data && cat ~/.cache/tool/data\n',
  'server.js': `require('http').createServer((_, reply) => reply.setHeader('content-type', 'text/html').end('<script>document.write(6 * 7 + " drawn")</script>')).listen(3000)`,
};

test.for(['root', 'an ordinary user'])('ordinary work goes on inside, as %s', { timeout: 400_000 }, async (user) => {
  const [port, registries] = await Promise.all([startPostgres(), serveRegistries()]);
  const work: [command: string, shows: string | RegExp][] = [
    ['id -u', user === 'root' ? /^0$/m : /^[1-9]\d*$/m],
    ['npm install tiny && node -p "require(\'tiny\')"', 'tiny works'],
    ['npm run -s prepare && echo hooks prepared', 'hooks prepared'],
    ['./use-cache', 'old new'],
    ['/usr/bin/python3 -m pytest -q', '1 passed'],
    ['cargo test --offline --lib', 'test result: ok. 1 passed'],
    ['MAVEN_OPTS="-Duser.home=$HOME -XX:TieredStopAtLevel=1" mvn -B validate', 'BUILD SUCCESS'],
    ['node server.js > /tmp/server.log 2>&1 & echo started', 'started'],
    ['curl -s --retry 60 --retry-delay 1 --retry-connrefused localhost:3000', 'document.write'],
    [
      'chromium --headless --no-sandbox --disable-gpu --disable-background-networking --dump-dom http://localhost:3000 2>/dev/null',
      '42 drawn',
    ],
    [`psql -h localhost -p ${port} -U app -At postgres -c "select 'row ' || 6 * 7"`, 'row 42'],
    ['git add -A && git commit -qm plain && git log -1 --format=subject:%s', 'subject:plain'],
  ];
  const s = await scenario({
    files: PROJECT,
    env: { http_proxy: registries.url, no_proxy: '127.0.0.1' },
    script: [
      ...work.map(([command]) => bash(command)),
      DONE,
      bash('touch more && git add -A && git commit -qm linked'),
      DONE,
    ],
  });
  writeFiles(s.root, {
    'project/.env': 'KEY=made-up',
    'home/.cache/tool/data': 'old',
    'home/.npmrc': 'registry=http://npm.test/\naudit=false\n',
    'home/.m2/settings.xml':
      '<settings><mirrors><mirror><id>own</id><mirrorOf>*</mirrorOf><url>http://maven.test</url></mirror></mirrors></settings>',
  });
  const { launcher, from, rust } = launcherFor(user, s.root);
  async function run(...flags: string[]) {
    const chaperone = [process.execPath, join(from, 'dist/cli.js'), 'run', '--json', '--sandbox', '--verify', 'true'];
    const [file, ...args] = [
      ...launcher,
      ...chaperone,
      '--claude',
      join(from, 'node_modules/.bin/claude'),
      ...flags,
      'Work',
    ];
    const { stdout, stderr } = await execa(file, args, {
      cwd: s.project,
      env: { ...s.env, PATH: `${s.env.PATH}:${rust}/bin` },
      extendEnv: false,
      reject: false,
      stdin: 'ignore',
    });
    expect(stdout, stderr).not.toBe('');
    return JSON.parse(stdout);
  }

  expect(await run('--allow-port', String(port))).toMatchObject({ verdict: 'PASS', denials: [] });
  for (const [index, [command, shows]] of work.entries()) expect.soft(s.told()[index + 1], command).toMatch(shows);
  expect(existsSync(join(s.home, '.npm/_cacache'))).toBe(true);
  expect(readFileSync(join(s.home, '.m2/repository/sample/parent/1/parent-1.pom'), 'utf8')).toBe(pom(PARENT));

  expect(await run('--worktree')).toMatchObject({ verdict: 'PASS', changes: { commits: [{ subject: 'linked' }] } });
});
