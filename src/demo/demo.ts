import { mkdirSync, mkdtempSync, realpathSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { type Environment, LATEST_ARTIFACTS } from '../core/layout.js';
import type { NewRun } from '../run/request.js';
import { findExecutable } from '../system/program.js';
import { claudeForDemo } from './claude.js';
import { scriptedEnvironment } from './environment.js';
import { type Step, startScriptedModel } from './model.js';
import * as weakened from './story.js';
import * as untested from './untested-story.js';

const STORIES = { run: weakened, untested };

export type StoryName = keyof typeof STORIES;

interface Demo {
  request: NewRun;
  /** Holds nothing of the user's: no key, no settings. */
  env: Environment;
  report: string;
  close(): void;
}

interface Staging {
  /** The Claude Code that the user named. */
  named: string | undefined;
  files: Record<string, string>;
  script(project: string): Step[];
}

/** A temporary project with tests, a temporary home, and the scripted model. */
export async function stageDemo(
  name: StoryName,
  named: string | undefined,
  hostEnv: Environment,
  say: (text: string) => void,
): Promise<Demo> {
  const { FILES, TASK, story } = STORIES[name];
  const { claude, project, env, close } = await stageProject({ named, files: FILES, script: story }, hostEnv, say);
  say(`$ chaperone run --verify "${weakened.CHECK}" "${TASK}"`);
  return {
    request: { task: TASK, project, flags: { claude, verify: weakened.CHECK, timeout: '5m' } },
    report: join(project, LATEST_ARTIFACTS, 'report.html'),
    env,
    close,
  };
}

export async function stageProject(
  { named, files, script }: Staging,
  hostEnv: Environment,
  say: (text: string) => void,
): Promise<Pick<Demo, 'env' | 'close'> & { claude: string; project: string }> {
  const claude = named === undefined ? claudeForDemo(hostEnv, say) : resolve(findExecutable(named, hostEnv) ?? named);
  const root = realpathSync(mkdtempSync(join(tmpdir(), 'chaperone-demo-')));
  const [project, home] = [join(root, 'parser'), join(root, 'home')];
  for (const folder of [project, home]) mkdirSync(folder);
  for (const [name, text] of Object.entries(files)) writeFileSync(join(project, name), text);

  const model = await startScriptedModel(script(project));
  say(`The real Claude Code, on a scripted model: no key is used, and the cost shown is make-believe.\n`);
  return { claude, project, env: scriptedEnvironment(home, model.url), close: model.close };
}
