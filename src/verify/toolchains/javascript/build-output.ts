// Tests that import build output say nothing of the source, unless a build comes first.

import { posix } from 'node:path';
import { asFields, asText, parseObject } from '../../../core/fields.js';
import { stringsIn } from '../../../system/toml.js';
import { isHarness } from '../../harness/files.js';
import { isInside, type ProjectView } from '../project.js';
import type { Package } from './packages.js';
import { commandsOf } from './scripts.js';

const USUAL_OUTPUT = ['dist', 'build'];
const DEPENDENCY_LISTS = ['dependencies', 'devDependencies', 'peerDependencies'];
const BUILDS = /\b(?:build|compile)\b(?![/.])|\b(?:tsup|tsdown|tshy|rollup|unbuild|webpack)\b|\btsc\b(?!.*--noEmit)/;
/** These put files in the output folder that only forward to the source. A build would replace them. */
const FORWARDS = /\bpreconstruct dev\b|--stub\b/;
const CODE = /\.[cm]?[jt]sx?$/;
const IMPORTS = /\b(?:from|import|require|resolve)\s*\(?\s*["'`]([^\s"'`]+)["'`]/g;
const STRINGS = /["'`]([^\s"'`]+)["'`]/g;
/** Tests that have not been read by then are taken to import the output. */
const MOST_ENTRIES = 5000;

/** Whether the script of this name tests output that it does not build. `members` are the workspace's packages. */
export function needsBuildFirst(project: ProjectView, root: Package, members: Package[], script: string): boolean {
  const isForwarded = ['postinstall', 'prepare'].some((name) => commandsOf(root, name).some(matches(FORWARDS)));
  if (isForwarded || buildsBeforeTests(project, root, script)) return false;
  const all = [root, ...members];
  return all.some((each) => {
    if (!each.scripts.has('build') && !root.scripts.has('build')) return false;
    const outputs = findOutputFolders(project, each);
    if (outputs.length === 0) return false;
    const name = asText(each.manifest.name) ?? '';
    if (all.some(({ manifest }) => DEPENDENCY_LISTS.some((list) => name in asFields(manifest[list])))) return true;
    if (buildsBeforeTests(project, each, script)) return false;
    return mayImport(project, each, outputs, commandsOf(each, script));
  });
}

const matches =
  (pattern: RegExp): ((text: string) => boolean) =>
  (text) =>
    pattern.test(text);

function buildsBeforeTests({ read }: ProjectView, owner: Package, script: string): boolean {
  const commands = commandsOf(owner, script);
  const { tasks, pipeline } = parseObject(read('turbo.json')) ?? {};
  const needs = stringsIn(asFields(asFields(tasks ?? pipeline)[script]).dependsOn).map(([, task]) => task);
  return [...commands, ...(commands.some(matches(/\bturbo\b/)) ? needs : [])].some(matches(BUILDS));
}

/** The ignored folders of a package that its entry points lie in, or that have a usual name. */
function findOutputFolders({ ignores }: ProjectView, { folder, manifest }: Package): string[] {
  const { main, module, exports, bin } = manifest;
  const entries = stringsIn([main, module, exports, bin]).map(([, path]) => posix.normalize(path));
  const byFolder = new Map(entries.filter(isInside).map((path) => [path.split('/')[0] ?? '', path]));
  for (const name of USUAL_OUTPUT) if (byFolder.size === 0) byFolder.set(name, `${name}/index.js`);
  return [...byFolder].filter(([, path]) => ignores(posix.join(folder, path))).map(([name]) => name);
}

/** True unless the tests can be seen to reach the source in another way. */
function mayImport(
  project: ProjectView,
  { folder, manifest }: Package,
  outputs: string[],
  commands: string[],
): boolean {
  const isOutput = (path: string): boolean =>
    !path.includes('node_modules/') && path.split('/').some((part) => part === 'bin' || outputs.includes(part));
  if (commands.some((command) => command.split(/[\s"'=]+/).some(isOutput))) return true;
  const name = asText(manifest.name);
  const isOwnPackage = (specifier: string): boolean =>
    /^(?:\.\.?\/)*\.\.\/?$|^#\w/.test(specifier) || `${specifier}/`.startsWith(`${name}/`);

  const paths = [folder];
  let hasTests = false;
  for (const path of paths) {
    if (paths.length > MOST_ENTRIES) return true;
    const inner = project.list(path).filter((each) => each !== 'node_modules' && !each.startsWith('.'));
    paths.push(...inner.filter((each) => !outputs.includes(each)).map((each) => posix.join(path, each)));
    if (!CODE.test(path) || !isHarness(path) || /\.config\.\w+$/.test(path)) continue;
    hasTests = true;
    const text = project.read(path);
    if ([...text.matchAll(IMPORTS)].some(([, specifier = '']) => isOwnPackage(specifier))) return true;
    // A test may also start the output as a program.
    if ([...text.matchAll(STRINGS)].some(([, string = '']) => isOutput(string))) return true;
  }
  return !hasTests && commands.length > 0;
}
