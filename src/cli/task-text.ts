import { readNamedInput } from '../config/files.js';
import { UsageError } from '../core/errors.js';
import { TASK_LIMIT } from '../run/request.js';
import { decodeText } from '../system/decode-text.js';

interface Given {
  words: string[];
  /** The value of `-f`. */
  file: string | undefined;
  project: string;
}

/** The text that a command line gives in its words, in a file or on standard input. */
export async function readTask(noun: 'task' | 'goal', { words, file, project }: Given): Promise<string> {
  if (file === undefined) return words.join(' ');
  if (words.length > 0) throw new UsageError(`give the ${noun} in quotes or with -f, not both`);
  const [name, source] = file === '-' ? ['stdin', process.stdin] : [file, file];
  const label = `the ${noun} from ${name}`;
  return decodeText(name, await readNamedInput({ label, source, folder: project, maxBytes: TASK_LIMIT })).trimEnd();
}
