import type { Trees } from '../core/trials.js';
import { isHarness } from '../verify/harness/files.js';
import { fieldsOf, type GitOptions, git, rethrowUnlessNo } from '../workspace/git.js';

const DOCS = ['*.md', '*.mdx', '*.rst', '*.adoc', '*.txt'];

/** Whether the project's docs have these words, or its code had them as a string or a number before the work. */
export async function isKnownText(
  repository: GitOptions,
  { baseline, snapshot }: Trees,
  words: string,
): Promise<boolean> {
  async function isIn(tree: string, spellings: string[], paths: string[]): Promise<boolean> {
    const args = [
      'grep',
      '-l',
      '-z',
      '-I',
      '-w',
      '-F',
      ...spellings.flatMap((text) => ['-e', text]),
      tree,
      '--',
      ...paths,
    ];
    const found = await git(args, repository).catch(rethrowUnlessNo);
    return found !== undefined && fieldsOf(found).some((name) => !isHarness(name.slice(`${tree}:`.length)));
  }
  const literals = /^[\d.]+$/.test(words) ? [words] : [`"${words}"`, `'${words}'`];
  return (await isIn(snapshot, [words], DOCS)) || isIn(baseline, literals, [':!*lock*', ':!*.sum']);
}
