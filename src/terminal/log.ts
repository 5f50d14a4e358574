import { MASKED, type Mask, PRIVATE_KEY_START } from '../core/mask.js';
import { FILE_LIMIT_BYTES, openCappedFile } from './capped-file.js';

/** The readable text of a run. */
export interface Log {
  /** Takes whole lines: rows that the terminal wrapped are joined by the caller. */
  write(lines: string[]): void;
  close(): void;
}

const KEY_BODY = /[A-Za-z\d+/=]{16}|^\s*[A-Za-z\d+/=]*$|Proc-Type:/;

export function openLog(path: string, options: { mask: Mask; limitBytes?: number }): Log {
  const { mask, limitBytes = FILE_LIMIT_BYTES } = options;
  const file = openCappedFile(path, limitBytes, () => '[The log was cut here: it reached its size limit.]\n');
  let isInKey = false;

  // A private key spans lines, and so may span writes.
  function hideKeyBody(line: string): string {
    const isBody = isInKey && KEY_BODY.test(line);
    isInKey = isBody || (PRIVATE_KEY_START.test(line) && !line.includes('-----END '));
    return isBody && line !== '' ? MASKED : line;
  }

  return {
    write(lines): void {
      if (lines.length > 0 && file.isOpen()) file.append(mask(`${lines.map(hideKeyBody).join('\n')}\n`));
    },
    close: file.close,
  };
}
