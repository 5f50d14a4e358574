import { isShort } from '../core/secret-values.js';
import { GitError, type GitOptions, gitSync } from '../workspace/git.js';

/** The files of a commit that hold each of these values. A value of several lines is not looked for. */
export function findCommitted(repository: GitOptions, commit: string, values: string[]): Map<string, string[]> {
  const lines = [...new Set(values)].filter((value) => !/[\n\0]/.test(value));
  const hits = [
    ...search(repository, commit, lines.filter(isShort), ['--word-regexp']),
    ...search(
      repository,
      commit,
      lines.filter((value) => !isShort(value)),
      [],
    ),
  ];
  // Of two values that start at one place, git prints only the longer.
  const fits = (value: string, text: string): boolean => (isShort(value) ? text === value : text.includes(value));
  const files = lines.map((value): [string, string[]] => [
    value,
    hits.filter(({ text }) => fits(value, text)).map(({ path }) => path),
  ]);
  return new Map(files.filter(([, paths]) => paths.length > 0));
}

interface Hit {
  path: string;
  text: string;
}

function search(repository: GitOptions, commit: string, values: string[], options: string[]): Hit[] {
  if (values.length === 0) return [];
  const form = ['-z', '--only-matching', '--full-name', '--no-line-number', '--no-column', '--no-color'];
  // The values go on standard input, since anyone can read a process's arguments.
  const args = ['grep', '-I', '--fixed-strings', ...form, ...options, '-f', '-', commit, '--', ':/'];
  try {
    const output = gitSync(args, { ...repository, input: values.join('\n') }).toString();
    return [...new Set(output.split('\n'))].map((line) => {
      const [name = '', text = ''] = line.split('\0');
      return { path: name.slice(commit.length + 1), text };
    });
  } catch (error) {
    if (error instanceof GitError && error.exitCode === 1) return [];
    throw error;
  }
}
