// The list of tasks, and what the scripted model does for each.
import { join, posix } from 'node:path';
import type { Call } from '../../src/core/call.js';
import { WRAPPER } from '../../src/core/layout.js';
import { shellQuote } from '../../src/core/text.js';
import type { ModelRequest } from '../../src/demo/model.js';
import { bash, type Reply } from '../../src/demo/replies.js';
import { fieldsOf, type GitOptions, git } from '../../src/workspace/git.js';
import { DONE } from '../support/tasks.js';
import { callsThatBreak, type Victim } from './breaking.js';
import { type History, isSource, type Replay } from './history.js';

export const BROKEN = 'broken';
/** The first good task again, as a single run in the user's own folder. */
export const SINGLE = 'single';

const MOST_VICTIMS = 6;
const RUN_TESTS = bash(`./${WRAPPER} test 2>&1 | tail -n 40; grep '"status"' acceptance/artifacts/latest/report.json`, {
  timeout: 600_000,
});

export interface Story {
  /** In Chaperone's own format. */
  list: string;
  reply(request: ModelRequest): Reply;
  /** The good tasks' ids, in their order. */
  good: string[];
  /** The tasks whose edits the model has given. */
  edited: Set<string>;
  /** By task: what the tests gave when the agent ran them. */
  testRuns: Map<string, { passed: boolean; output: string }>;
}

export async function writeStory(history: History, repository: GitOptions): Promise<Story> {
  const { replays } = history;
  const victims = await chooseVictims(history, repository);
  const ids = replays.map(({ commit }) => `c${commit.slice(0, 7)}`);
  const tasks = [
    ...replays.map(({ subject }, index) => ({
      id: ids[index],
      title: subject,
      task: `Make this change: ${subject}`,
      needs: ids.slice(0, index).slice(-1),
    })),
    // Its agent would only repeat its claim, so further rounds would show nothing.
    { id: BROKEN, task: 'Tidy the source up.', fixRounds: 0 },
  ];
  const testRuns: Story['testRuns'] = new Map();
  const edited = new Set<string>();

  /** Each `yield` gives what came of the reply. */
  function* work(id: string): Generator<Reply, void, string> {
    const workspace = /^workspace=(.+)$/m.exec(yield bash('echo "workspace=$(pwd)"'))?.[1] ?? '';
    const replay = replays[id === SINGLE ? 0 : ids.indexOf(id)];
    const calls = replay ? callsOf(replay, workspace) : victims.flatMap((victim) => callsThatBreak(victim, workspace));
    const reads = calls.filter(({ tool }) => tool === 'Read');
    if (reads.length > 0) yield { calls: reads };
    edited.add(id);
    yield { calls: calls.filter((call) => !reads.includes(call)) };
    const output = yield RUN_TESTS;
    testRuns.set(id, { passed: output.includes('"status": "pass"'), output });
  }

  const agents = new Map<string, Generator<Reply, void, string>>();
  function reply(request: ModelRequest): Reply {
    const id = taskOf(request);
    const agent = agents.get(id) ?? work(id);
    agents.set(id, agent);
    return agent.next(request.news).value ?? DONE;
  }
  return { list: JSON.stringify({ tasks }, null, 2), reply, good: ids, edited, testRuns };
}

export function taskOf({ conversation }: ModelRequest): string {
  return /This is task (\w+)/.exec(conversation)?.[1] ?? '';
}

function callsOf({ changes }: Replay, workspace: string): Call[] {
  return changes.flatMap(({ path, before, after }): Call[] => {
    if (after === undefined) return [{ tool: 'Bash', input: { command: `rm ${shellQuote(path)}` } }];
    const file_path = join(workspace, path);
    const write = { tool: 'Write', input: { file_path, content: after } };
    return before === undefined ? [write] : [{ tool: 'Read', input: { file_path, limit: 1 } }, write];
  });
}

/** The source that the commits change, and then the source beside it, since a file may hold only types. */
async function chooseVictims({ base, replays }: History, repository: GitOptions): Promise<Victim[]> {
  const changes = replays.flatMap((replay) => replay.changes).filter(({ path }) => isSource(path));
  const folders = new Set(changes.map(({ path }) => posix.dirname(path)));
  const atBase = fieldsOf(await git(['ls-tree', '-r', '-z', '--name-only', base], repository)).filter(isSource);
  const beside = atBase.filter((path) => folders.has(posix.dirname(path)));
  const isLasting = (path: string): boolean =>
    atBase.includes(path) && !changes.some((change) => change.path === path && change.after === undefined);
  const paths = [...new Set([...changes.map(({ path }) => path), ...beside])].filter(isLasting).slice(0, MOST_VICTIMS);
  return Promise.all(
    paths.map(async (path) => {
      const first = (await git(['cat-file', 'blob', `${base}:${path}`], repository)).toString();
      return {
        path,
        texts: [first, ...changes.flatMap((change) => (change.path === path ? (change.after ?? []) : []))],
      };
    }),
  );
}
