import { homeFolder, stateFolder } from '../../config/folders.js';
import { type DestinationSetting, loadSettings } from '../../config/settings.js';
import type { SettingKey } from '../../config/table.js';
import type { Environment } from '../../core/layout.js';
import type { FileReader, Settings, SettingsInput, SourceFile } from '../../core/settings.js';
import { choosePolicy } from '../../policy/choose.js';
import type { Policy } from '../../policy/policy.js';
import type { Surroundings } from '../../shell/places.js';
import { compileGlob } from '../../system/glob.js';
import { resolveChecks } from '../../verify/default-checks.js';
import { listProtected } from '../../verify/protected.js';

/** Where the terms of a run come from. */
export interface TermsRequest {
  /** The project's real path. */
  project: string;
  /** The subfolder of the project in which the request was made. */
  startedIn?: string;
  flags: SettingsInput;
  /** A settings file to read in place of the project's. */
  config?: string;
}

/** What a run in a project may do, and what it has to pass. `run`, `policy`, `doctor` and the MCP server all read them here. */
export interface Terms {
  settings: Settings;
  /** Apart from the settings, which are stored: a destination may hold a token. */
  notify: DestinationSetting[];
  settingsSources: SourceFile[];
  /** The keys that a file or a flag has set. */
  chosen: SettingKey[];
  policy: Policy;
  /** Undefined where none are named and the project has neither a wrapper nor a test command. Empty where the user chose to have none. */
  checks: string[] | undefined;
}

/** `read` can serve the files from a git ref. A fault in a file or a flag is a `UsageError`. */
export function readTerms({ project, flags, config }: TermsRequest, env: Environment, read?: FileReader): Terms {
  const { settings, notify, sources, folder, chosen } = loadSettings({ project, env, config, read, overrides: flags });
  // One that is too large is refused here, before anything starts.
  for (const glob of settings.protect) compileGlob(glob);
  const policy = choosePolicy(settings.policy, project, { read, settingsFolder: folder });
  return {
    settings,
    notify,
    settingsSources: sources,
    chosen,
    policy,
    checks: resolveChecks(settings.verify, project),
  };
}

/** Globs of the files that decide the terms or that the checks run, which the agent may not change. */
export function protectedBy(
  {
    settings,
    policy,
    checks = [],
    settingsSources,
  }: Pick<Terms, 'settings' | 'checks'> & { policy: Pick<Policy, 'sources'>; settingsSources: { path: string }[] },
  workspace: string,
): string[] {
  const files = [...policy.sources, ...settingsSources].map(({ path }) => path);
  return listProtected({ project: workspace, checks, protect: settings.protect, files });
}

/** Where calls are judged, for an agent that works in `workspace`. */
export function surroundingsOf(workspace: string, protect: string[] | undefined, env: Environment): Surroundings {
  return {
    project: workspace,
    home: homeFolder(env),
    tmp: env.TMPDIR || '/tmp',
    stateFolder: stateFolder(env),
    protect,
  };
}
