import { execFileSync } from 'node:child_process';
import type { TestProject } from 'vitest/node';

/** Tests of the command run the bundle that users get. Each project inherits this, and one build serves them all. */
export default function build(project: TestProject) {
  if (project.isRootProject()) execFileSync(process.execPath, ['scripts/build.js'], { stdio: 'inherit' });
}
