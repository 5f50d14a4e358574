import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { repository } from '../support/cli.js';

export const SCREENS = join(repository, 'test/fixtures/screens');

/** A fixture is the cursor's row and column on one line, then the screen's rows. */
export const formatScreen = ({ cursor, lines }) => `${cursor.row},${cursor.column}\n${lines.join('\n')}\n`;

export function loadScreen(version: string, name: string) {
  const [cursor, ...lines] = readFileSync(join(SCREENS, version, `${name}.txt`), 'utf8')
    .split('\n')
    .slice(0, -1);
  const [row, column] = cursor.split(',').map(Number);
  return viewOf(lines, { row, column });
}

export function viewOf(lines: string[], cursor = { row: lines.length, column: 0 }) {
  return {
    lines,
    wrapped: lines.map(() => false),
    cols: 120,
    cursor: { ...cursor, visible: false },
    bracketedPaste: true,
  };
}
