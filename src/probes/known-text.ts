import type { Trees } from '../core/trials.js';
import { isHarness } from '../verify/harness/files.js';
import { fieldsOf, type GitOptions, git, rethrowUnlessNo } from '../workspace/git.js';

const DOCS = ['*.md', '*.mdx', '*.rst', '*.adoc', '*.txt'];

/** Whether the code from before the work has these words, or the project's docs do now. */
export async function isKnownText(
  repository: GitOptions,
  { baseline, snapshot }: Trees,
  words: string,
): Promise<boolean> {
  async function isIn(tree: string, paths: string[]): Promise<boolean> {
    const args = ['grep', '-l', '-z', '-I', '-w', '-F', '-e', words, tree, '--', ...paths];
    const found = await git(args, repository).catch(rethrowUnlessNo);
    return found !== undefined && fieldsOf(found).some((name) => !isHarness(name.slice(`${tree}:`.length)));
  }
  return (await isIn(snapshot, DOCS)) || isIn(baseline, [':!*lock*', ':!*.sum']);
}
