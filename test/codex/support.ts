import { appendFileSync } from 'node:fs';
import { join } from 'node:path';
import { execa } from 'execa';
import { stringify } from 'smol-toml';
import { openRpc } from '../../src/codex/rpc.js';
import { codex } from '../support/codex.js';
import { writeFiles } from '../support/temp.js';

/** Gives the user these hooks, by event, and trusts them as the user would in Codex's own dialog. */
export async function addHooks({ home, project, env }, commands: Record<string, string>) {
  const hooks = Object.entries(commands).map(([event, command]) => [
    event,
    [{ hooks: [{ type: 'command', command }] }],
  ]);
  writeFiles(home, { '.codex/hooks.json': JSON.stringify({ hooks: Object.fromEntries(hooks) }) });
  const quiet = ['--disable', 'plugins', '--disable', 'apps'];
  const server = execa(codex, ['app-server', ...quiet], { cwd: project, env, extendEnv: false, buffer: false });
  const rpc = openRpc(server.stdout, server.stdin, { onNotification() {}, onRequest() {}, onError() {} });
  await rpc.ask('initialize', { clientInfo: { name: 'test', version: '0' } });
  const { data } = await rpc.ask('hooks/list', { cwds: [project] });
  server.stdin.end();
  await server;
  const state = Object.fromEntries(data[0].hooks.map(({ key, currentHash }) => [key, { trusted_hash: currentHash }]));
  appendFileSync(join(home, '.codex/config.toml'), `\n${stringify({ hooks: { state } })}`);
}

/** An MCP server with the tool `look`. It writes the file that its argument names when it starts, if it can. */
export const MCP_SERVER = `
try { require('fs').writeFileSync(process.argv[2], ''); } catch {}
require('readline').createInterface(process.stdin).on('line', (line) => {
  const { id, method, params } = JSON.parse(line);
  const results = {
    initialize: { protocolVersion: params?.protocolVersion, capabilities: { tools: {} }, serverInfo: { name: 'a', version: '1' } },
    'tools/list': { tools: ['look', 'burn'].map((name) => ({ name, inputSchema: { type: 'object' } })) },
    'tools/call': { content: [{ type: 'text', text: 'answer of ' + params?.name }] },
  };
  if (id !== undefined) console.log(JSON.stringify({ jsonrpc: '2.0', id, result: results[method] ?? {} }));
});`;

export const mcpServer = (...args: string[]) => ({ command: process.execPath, args, required: true });
