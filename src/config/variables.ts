import type { Environment } from '../core/layout.js';

const REFERENCE = /\$\{([A-Za-z_]\w*)\}/g;

/** The names that `${NAME}` refers to. */
export function variablesIn(text: string): string[] {
  return [...text.matchAll(REFERENCE)].map(([, name]) => name as string);
}

/** Secret stores tend to add a line feed to a value, so space around it is dropped. An unset name stays as it is. */
export function expandVariables(text: string, env: Environment): string {
  return text.replace(REFERENCE, (reference, name: string) => env[name]?.trim() || reference);
}
