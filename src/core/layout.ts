/** Where things are in a user's project, from its root. */
export const SETTINGS_FILE = 'chaperone.yaml';
export const PROJECT_POLICY = 'policies/command_policy.yaml';
export const WRAPPER = 'acceptance/run_allowed.sh';
export const ARTIFACTS_ROOT = 'acceptance/artifacts';
export const LATEST_ARTIFACTS = `${ARTIFACTS_ROOT}/latest`;
export const WRAPPER_REPORT = `${LATEST_ARTIFACTS}/report.json`;
export const PLAN_FILE = 'acceptance/plan.md';
export const SIGNAL_FILE = '.claude_signal';

export type Environment = Record<string, string | undefined>;

export function omit(env: Environment, isOmitted: (name: string) => boolean): Environment {
  return Object.fromEntries(Object.entries(env).filter(([name, value]) => value !== undefined && !isOmitted(name)));
}
