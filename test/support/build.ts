import { execFileSync } from 'node:child_process';

/** Tests of the command run the bundle that users get. */
export default function build() {
  execFileSync(process.execPath, ['scripts/build.js'], { stdio: 'inherit' });
}
