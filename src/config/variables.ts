import type { Environment } from '../core/layout.js';

const VARIABLE = /\$\{([A-Za-z_]\w*)\}/g;

/** The names that `text` refers to as `${NAME}`. */
export function variablesIn(text: string): string[] {
  return [...text.matchAll(VARIABLE)].map(([, name = '']) => name);
}

/** A variable's value without the line feed that a secret store often leaves on it. Empty counts as unset. */
export function readVariable(name: string, env: Environment): string {
  return Object.hasOwn(env, name) ? (env[name] ?? '').trim() : '';
}

export function expandVariables(text: string, env: Environment): string {
  return text.replace(VARIABLE, (_reference, name: string) => readVariable(name, env));
}
