import { join } from 'node:path';
import type { Environment } from '../core/layout.js';
import type { SettingsInput } from '../core/settings.js';
import { git } from '../workspace/git.js';
import { ANSWER, backlogStory, FILES, LIST_NAME } from './backlog-story.js';
import { stageProject } from './demo.js';
import { CHECK } from './story.js';

const JOBS = 3;

interface BacklogDemo {
  request: { project: string; list: { name: string; bytes: Uint8Array }; jobs: number; flags: SettingsInput };
  env: Environment;
  /** The reply to the question that one task asks. */
  answer: { task: string; text: string };
  /** What to type to look at the outcome. */
  lookAround: string;
  close(): void;
}

/** As `stageDemo`, with a git repository and a list of five tasks. */
export async function stageBacklogDemo(
  named: string | undefined,
  hostEnv: Environment,
  say: (text: string) => void,
): Promise<BacklogDemo> {
  const { claude, project, env, close } = await stageProject(
    { named, files: FILES, script: () => [backlogStory()] },
    hostEnv,
    say,
  );
  try {
    const identity = ['-c', 'user.name=Demo', '-c', 'user.email=demo@example.invalid'];
    for (const args of [
      ['init', '--quiet'],
      ['add', '.'],
      [...identity, 'commit', '--quiet', '--no-gpg-sign', '-m', 'Parse lists'],
    ]) {
      await git(args, { cwd: project, env });
    }
  } catch (error) {
    close();
    throw error;
  }
  const list = FILES[LIST_NAME];
  say(
    `$ cat ${LIST_NAME}\n${list}\n$ chaperone backlog run ${LIST_NAME} --jobs ${JOBS} --fix-rounds 1 --verify "${CHECK}"`,
  );
  const flags = { claude, verify: CHECK, fixRounds: 1, timeout: '5m' };
  return {
    request: { project, list: { name: LIST_NAME, bytes: Buffer.from(list) }, jobs: JOBS, flags },
    lookAround: `cd ${project} && export CHAPERONE_HOME=${join(env.HOME ?? '', '.local/state/chaperone')}`,
    answer: ANSWER,
    env,
    close,
  };
}
