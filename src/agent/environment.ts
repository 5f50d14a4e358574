import { type Environment, omit } from '../core/layout.js';

/** With these a program could write to the CI job's outputs, environment and summary. */
const JOB_FILES = /^GITHUB_(OUTPUT|ENV|PATH|STATE|STEP_SUMMARY)$/;

/** No program of a run may inherit these, whichever agent works. */
export function withoutJobFiles(env: Environment): Environment {
  return omit(env, (name) => JOB_FILES.test(name));
}
