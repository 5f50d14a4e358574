import { once } from 'node:events';
import { mkdirSync } from 'node:fs';
import { createServer, type RequestListener } from 'node:http';
import type { AddressInfo } from 'node:net';
import { join } from 'node:path';
import { onTestFinished } from 'vitest';
import type { RefusedHost } from '../../src/core/result.js';
import { loadPolicy } from '../../src/policy/load.js';
import { openSandbox } from '../../src/sandbox/open.js';
import type { SandboxTerms } from '../../src/sandbox/terms.js';
import { runCommand } from '../../src/verify/checks.js';
import { bareEnvironment } from '../support/cli.js';
import { COMMIT_ALL, sh } from '../support/repository.js';
import { tempDir, writeFiles } from '../support/temp.js';

const GIT_IDENTITY = '[user]\nname = Test\nemail = test@example.invalid\n';

/** A server on loopback that lasts for one test. */
export async function serve(listener: RequestListener) {
  const server = createServer(listener);
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => void server.close().closeAllConnections());
  const { port } = server.address() as AddressInfo;
  return { server, port, url: `http://127.0.0.1:${port}` };
}

interface Site {
  committed?: Record<string, string>;
  /** From the folder that holds `project` and `home`. They are written after the commit. */
  files?: Record<string, string>;
  terms?(site: {
    root: string;
    project: string;
    home: string;
    env: Record<string, string>;
  }): Partial<SandboxTerms> | Promise<Partial<SandboxTerms>>;
}

/** A sandbox around a small repository, with no agent. */
export async function sandboxed({ committed = {}, files = {}, terms }: Site = {}) {
  const root = tempDir({ 'home/.gitconfig': GIT_IDENTITY });
  const [project, home, state] = ['project', 'home', 'home/state'].map((name) => join(root, name));
  mkdirSync(state);
  writeFiles(project, { 'README.md': '# Sample\n', ...committed });
  sh(project, COMMIT_ALL);
  writeFiles(root, files);
  const env = bareEnvironment(home);
  const agent = { hidden: [], hiddenInTemp: [], needed: [], variables: {}, withheld: [] };
  const usual = { workspace: project, project, state, env, agent, settings: {}, protect: [], hidden: [] };
  const given = { ...usual, policy: loadPolicy('balanced'), ...(await terms?.({ root, project, home, env })) };
  const refused: RefusedHost[] = [];
  const sandbox = await openSandbox(given, join(state, 'sandbox'), (host) => refused.push(host));
  onTestFinished(sandbox.close);
  await sandbox.ready;

  const run = (line: string, copy?: string) =>
    runCommand(line, {
      cwd: copy ?? given.workspace,
      env: given.env,
      signal: new AbortController().signal,
      prefix: sandbox.prefix(copy),
      diagnose: sandbox.diagnose,
    });
  /** Those of the lines that succeed. */
  async function succeeding(lines: string[], copy?: string) {
    const passed: string[] = [];
    for (const line of lines) if ((await run(line, copy)).exitCode === 0) passed.push(line);
    return passed;
  }
  return {
    root,
    project,
    home,
    state,
    sandbox,
    refused,
    run,
    succeeding,
    output: async (line: string, copy?: string) => (await run(line, copy)).outputTail,
  };
}
