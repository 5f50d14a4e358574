import { isWithin } from '../system/within.js';
import { recordAccess } from './access.js';
import { COMPUTED, isComputed, showWord } from './effects.js';
import { absoluteFrom, realPath } from './files.js';
import { type Analysis, markUnknown, type Scope, setVariable } from './scope.js';

/** Variables that change which code a program runs. */
const RUNS_CODE = new RegExp(
  `^(?:${[
    'PATH|CDPATH|BASH_ENV|ENV|ZDOTDIR|SHELL|SHELLOPTS|BASHOPTS|GLOBIGNORE|PROMPT_COMMAND|PS4|BASH_(FUNC_.*|CMDS|ALIASES)',
    'LD_(PRELOAD|AUDIT|LIBRARY_PATH)|DYLD_\\w+|GCONV_PATH',
    'GIT_(SSH|SSH_COMMAND|ASKPASS|EXTERNAL_DIFF|EXEC_PATH|PROXY_COMMAND|TEMPLATE_DIR|DIR|WORK_TREE|CONFIG\\w*)',
    'SSH_ASKPASS|SUDO_ASKPASS|LESSOPEN|LESSCLOSE|RIPGREP_CONFIG_PATH|TAR_OPTIONS|CURL_HOME|MAKESHELL',
    'PYTHONSTARTUP|PYTHONHOME|PERL5OPT|PERL5DB|RUSTC_(WORKSPACE_)?WRAPPER|CARGO_TARGET_\\w+_RUNNER',
    '(npm_config|NPM_CONFIG)_(script_shell|SCRIPT_SHELL|node_options|NODE_OPTIONS)',
  ].join('|')})$`,
);

/** Variables that name a helper program. Agents set them so that nothing waits for a key. */
const NAMES_HELPER = /^((GIT_|GH_|MAN)?PAGER|(GIT_|GIT_SEQUENCE_|GH_)?EDITOR|VISUAL|(GH_)?BROWSER)$/;

/** Git appends its trace to the file that one of these names by an absolute path. */
const NAMES_TRACE = /^GIT_TRACE\w*$/;

/** Variables that hold options, with the options that load code. */
const LOADS_CODE = new Map([
  ['NODE_OPTIONS', /(^|\s)(-r|--require|--import|--(experimental-)?loader)\b|\0/],
  ['RUBYOPT', /(^|\s)-r|\0/],
  ['GOFLAGS', /-(toolexec|exec)\b|\0/],
  ['JAVA_TOOL_OPTIONS', /-(javaagent|agentpath|agentlib)|\0/],
]);

export function isIdleHelper(program: string): boolean {
  return /^(|:|true|false|none|cat|less( -\w+)*|more|\/(usr\/)?bin\/(true|cat))$/.test(program);
}

export function assign(analysis: Analysis, scope: Scope, name: string, value: string): void {
  // `ENV=test` names an environment; only a path is a start-up file.
  const isHarmless =
    (name === 'ENV' && /^\w*$/.test(value)) ||
    (/^(DY)?LD_LIBRARY_PATH$/.test(name) && namesProjectFolders(analysis, scope, value)) ||
    (/^GIT_CONFIG_(GLOBAL|SYSTEM|NOSYSTEM)$/.test(name) && /^(\/dev\/null|1)$/.test(value));
  const runsCode =
    (RUNS_CODE.test(name) && !isHarmless) ||
    (NAMES_HELPER.test(name) && !isIdleHelper(value)) ||
    LOADS_CODE.get(name)?.test(value);
  if (runsCode) {
    const why = `setting ${name} makes programs run other code`;
    markUnknown(analysis, `${name}=${showWord(value)}`, why, `Run the command without setting ${name}.`);
  }
  if (NAMES_TRACE.test(name) && value.startsWith('/')) recordAccess(analysis, 'write', value, '/');
  setVariable(scope, name, value);
}

/** A project's tests find its own shared libraries so. What the variable held before may follow. */
function namesProjectFolders({ places }: Analysis, { cwds }: Scope, value: string): boolean {
  const folders = value.split(':').filter((folder, at) => at === 0 || folder !== COMPUTED);
  const paths = cwds.flatMap((cwd) => folders.map((folder) => absoluteFrom(cwd, folder)));
  return paths.every((path) => !isComputed(path) && isWithin(places.project, realPath(places.files, path)));
}
