import { digestOf, installerOf } from '../copies/installs.js';
import { listSome } from '../report/phrases.js';
import { fieldsOf, type GitOptions, git } from '../workspace/git.js';

/** A warning if the commit asks for other packages than its parent, since nothing is installed in the user's checkout. */
export async function adviseInstall(repository: GitOptions, [commit]: (string | null)[]): Promise<string[]> {
  if (!commit) return [];
  const listing = await git(
    ['diff-tree', '-r', '-z', '--name-only', '--diff-filter=M', `${commit}^`, commit],
    repository,
  );
  const digestAt = async (revision: string, path: string): Promise<string | undefined> =>
    digestOf(path, await git(['cat-file', 'blob', `${revision}:${path}`], repository));
  const changed: string[] = [];
  for (const path of fieldsOf(listing).filter(installerOf)) {
    if ((await digestAt(commit, path)) !== (await digestAt(`${commit}^`, path))) changed.push(path);
  }
  if (changed.length === 0) return [];
  return [
    `The dependencies have changed in ${listSome(changed, 5, String).join(', ')}. Install them in your checkout.`,
  ];
}
