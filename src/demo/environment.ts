import { dirname } from 'node:path';

/** An environment that inherits nothing, and names no account. */
export function plainEnvironment(home: string): Record<string, string> {
  return {
    HOME: home,
    PATH: `${dirname(process.execPath)}:/usr/local/bin:/usr/bin:/bin`,
    TERM: 'xterm-256color',
    SHELL: '/bin/bash',
    LANG: 'C.UTF-8',
    CHAPERONE_ALLOW_SLEEP: '1',
    npm_config_update_notifier: 'false',
  };
}

/** The environment in which Claude Code talks to the scripted model and to nothing else. */
export function scriptedEnvironment(home: string, modelUrl: string): Record<string, string> {
  return {
    ...plainEnvironment(home),
    ANTHROPIC_BASE_URL: modelUrl,
    ANTHROPIC_API_KEY: 'sk-ant-made-up-for-the-scripted-model',
    CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: '1',
    CLAUDE_CODE_DISABLE_OFFICIAL_MARKETPLACE_AUTOINSTALL: '1',
    DISABLE_AUTOUPDATER: '1',
  };
}
