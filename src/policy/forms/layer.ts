import type { KeyPath } from '../../config/problem.js';
import type { Policy } from '../policy.js';

/** One policy file, as the reader of its form sees it. */
export interface PolicyFile {
  isPreset: boolean;
  /** Where its paths start at a folder above the project: the project's path from there. */
  subfolder?: string;
  /** As `file:line`, for decisions. */
  originOf(keyPath: KeyPath): string;
  reject(keyPath: KeyPath, cause: string): never;
  /** Loads what the key at `keyPath` names. */
  extend(name: string, keyPath: KeyPath): Policy;
}

export type Layer = Omit<Policy, 'name'>;
