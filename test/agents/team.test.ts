import { expect, test, vi } from 'vitest';
import { configureTeam } from '../../src/agents/team.js';
import { NO_USAGE } from '../../src/core/fold.js';
import { omit } from '../../src/core/layout.js';

const KEYS = { claude: ['CLAUDE_KEY', 'CLOUD_KEY'], codex: ['CODEX_KEY', 'CLOUD_KEY'] };
const ENV = { PATH: '/bin', CLAUDE_KEY: 'a', CODEX_KEY: 'b', CLOUD_KEY: 'c' };

/** Two agents that only note what is done to them. Each stops when the test lets it. */
async function aTeam(missing?: string) {
  const [log, hosts, observed, answers, stops] = [[], [], [], [], []];
  const connectFor = (name) => (host) => {
    hosts.push(host);
    return {
      launch: () => log.push(`${name} starts`),
      stop: () => new Promise((resolve) => stops.push(() => resolve(log.push(`${name} is gone`)))),
      takeUsage: () => undefined,
    };
  };
  const team = await configureTeam({ names: ['claude', 'codex'], mustBeFound: true, env: ENV }, async ({ name }) => ({
    ...{ payer: 'a key', traits: { announcesCalls: true, blockableStops: 8 }, hooked: [] },
    inheritable: (env) => env,
    withoutKeys: (env) => omit(env, (key) => KEYS[name].includes(key)),
    footprint: () => ({ hidden: [`/${name}`], hiddenInTemp: [], needed: [], variables: {}, withheld: KEYS[name] }),
    locate: async () =>
      name === missing
        ? { reason: 'claude_not_found', summary: 'Not found.' }
        : { warnings: [], connect: connectFor(name) },
  }));
  const conversation = (await team.locate({ env: ENV })).connect({
    supervisor: { observe: (event) => observed.push(event), answer: (_, { kind }) => answers.push(kind) },
    ...{ env: ENV, folders: { own: '/own' }, signal: new AbortController().signal },
  });
  async function switchTo(agent: string) {
    conversation.launch({ agent });
    await vi.waitFor(() => stops.pop()(), { interval: 1 });
    await vi.waitFor(() => expect(log.at(-1)).toBe(`${agent} starts`), { interval: 1 });
  }
  conversation.launch({ agent: 'claude' });
  return { team, switchTo, log, hosts, observed, answers };
}

test("an agent is gone before the next starts, in a folder of its own, and without the other's keys", async () => {
  const { team, switchTo, log, hosts } = await aTeam();
  await switchTo('codex');
  await switchTo('claude');
  expect(log).toEqual(['claude starts', 'claude is gone', 'codex starts', 'codex is gone', 'claude starts']);
  expect(new Set(hosts.map(({ folders }) => folders.own)).size).toBe(3);
  expect(hosts[0].env).toEqual({ PATH: '/bin', CLAUDE_KEY: 'a', CLOUD_KEY: 'c' });
  expect(hosts[1].env).toEqual({ PATH: '/bin', CODEX_KEY: 'b', CLOUD_KEY: 'c' });
  expect(team.withoutKeys(ENV)).toEqual({ PATH: '/bin' });
  expect(team.footprint({})).toMatchObject({ hidden: ['/claude', '/codex'], withheld: { length: 3 } });
});

test('an agent that has given way is no longer heard, and its calls are refused', async () => {
  const { switchTo, hosts, observed, answers } = await aTeam();
  await switchTo('codex');
  hosts[0].supervisor.observe({ type: 'call', request: 1 });
  hosts[0].supervisor.observe({ type: 'agent_exited' });
  hosts[1].supervisor.observe({ type: 'agent_exited' });
  expect([hosts[0].signal.aborted, answers]).toEqual([true, ['halt']]);
  expect(observed).toEqual([{ type: 'agent_exited', name: 'codex' }]);
});

test("tokens add up, and one agent's cost is not given as the whole", async () => {
  const { switchTo, hosts, observed } = await aTeam();
  hosts[0].supervisor.observe({ type: 'usage', usage: { ...NO_USAGE, inputTokens: 10, costUsd: 0.5 } });
  await switchTo('codex');
  hosts[1].supervisor.observe({ type: 'usage', usage: { ...NO_USAGE, inputTokens: 5 } });
  expect(observed.map(({ usage }) => usage)).toEqual([
    { ...NO_USAGE, inputTokens: 10, costUsd: 0.5 },
    { ...NO_USAGE, inputTokens: 15, costUsd: null, partialCostUsd: 0.5 },
  ]);
});

test('a missing agent is a mistake of usage, before any work', async () => {
  await expect(aTeam('claude')).rejects.toMatchObject({ name: 'UsageError' });
});
