import { isClassicYarn } from '../installers.js';
import type { ProjectView, Task, Toolchain } from '../project.js';
import { pickTasks, USUAL_NAMES } from '../task-names.js';
import { needsBuildFirst } from './build-output.js';
import { type Package, readMembers, readRootPackage } from './packages.js';
import { commandsOf, howToRunOnce, rewritesFiles, runsTests, splitScript } from './scripts.js';

const LOCKFILES = { pnpm: ['pnpm-lock.yaml'], yarn: ['yarn.lock'], bun: ['bun.lock', 'bun.lockb'] };

/** With these, a script at the root runs those of the workspace's packages. */
const REACHES_MEMBERS = /\s(?:-r|--recursive|--filter|-F|-ws?|--workspaces?)\b|\b(?:workspaces?|turbo|lerna|nx)\s/;

interface Workspace {
  project: ProjectView;
  manager: string;
  root: Package;
  members: Package[];
}

/** One way to run a script. */
interface Call {
  line: string;
  /** All that it runs. */
  commands: string[];
  /** The command that gets the arguments which follow the line. */
  last?: string;
}

export function describeJavaScript(project: ProjectView): Toolchain {
  const root = readRootPackage(project);
  const locked = Object.entries(LOCKFILES).find(([, files]) => project.has(...files))?.[0];
  const manager = /^(npm|pnpm|yarn|bun)@/.exec(String(root.manifest.packageManager))?.[1] ?? locked ?? 'npm';
  const workspace = { project, manager, root, members: readMembers(project, root) };

  const lineFor = (call: Call | undefined, script: string, task: Task): string | undefined =>
    call && task === 'test' ? testLine(workspace, call, script) : call?.line;
  const tasks = {
    ...(manager === 'bun' && { test: 'bun test' }),
    ...pickTasks((script, task) => lineFor(callInMembers(workspace, script), script, task)),
    ...pickTasks((script, task) => lineFor(callAtRoot(workspace, script), script, task)),
  };
  const rewriting = (['lint', 'typecheck'] as const).filter((task) =>
    USUAL_NAMES[task]
      .map((script) => callOf(workspace, script))
      .some((call) => call !== undefined && call.line === tasks[task] && rewritesFiles(call.commands)),
  );
  return { name: manager, tasks, rewriting };
}

/** It ends by itself, and tests the source. Undefined for a script that can only watch, or a `check` that is no test. */
function testLine(workspace: Workspace, { line, commands, last }: Call, script: string): string | undefined {
  const once = howToRunOnce(commands, last);
  if (once === undefined || (script === 'check' && (!runsTests(commands) || rewritesFiles(commands)))) return undefined;
  const test = [once.ci && 'CI=true', line, once.flag].filter(Boolean).join(' ');
  const build = callOf(workspace, 'build');
  const { project, root, members } = workspace;
  if (build === undefined || !needsBuildFirst(project, root, members, script)) return test;
  return howToRunOnce(build.commands, undefined) ? `${build.line.replace(/ --$/, '')} && ${test}` : test;
}

function callOf(workspace: Workspace, script: string): Call | undefined {
  return callAtRoot(workspace, script) ?? callInMembers(workspace, script);
}

function callAtRoot({ manager, root, members }: Workspace, script: string): Call | undefined {
  const text = root.scripts.get(script);
  if (text === undefined) return undefined;
  const own = commandsOf(root, script);
  const reached = own.some((command) => REACHES_MEMBERS.test(command)) ? members : [];
  return {
    // Only npm keeps arguments for itself unless they follow two dashes.
    line: `${manager} run ${script}${manager === 'npm' ? ' --' : ''}`,
    commands: [...own, ...reached.flatMap((member) => commandsOf(member, script))],
    last: splitScript(text).at(-1),
  };
}

function callInMembers(workspace: Workspace, script: string): Call | undefined {
  const commands = workspace.members.flatMap((member) => commandsOf(member, script));
  const line = commands.length === 0 ? undefined : lineForMembers(workspace, script);
  return line === undefined ? undefined : { line, commands };
}

function lineForMembers({ project, manager, members }: Workspace, script: string): string | undefined {
  if (manager === 'npm') return `npm run ${script} --workspaces --if-present --`;
  if (manager === 'pnpm') return `pnpm -r run ${script}`;
  if (manager === 'bun') return `bun run --filter '*' ${script}`;
  if (!isClassicYarn(project)) return `yarn workspaces foreach --all --topological-dev run ${script}`;
  // Yarn 1 fails at a package that lacks the script.
  return members.every(({ scripts }) => scripts.has(script)) ? `yarn workspaces run ${script}` : undefined;
}
