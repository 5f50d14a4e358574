import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { stringify } from 'yaml';
import { asSentence, dashed, isRepeatable, isSwitch, rowsOf, type Setting } from '../../src/config/setting.js';
import { SETTINGS } from '../../src/config/table.js';
import { repository } from '../support/cli.js';

const ROWS = rowsOf(SETTINGS).filter(([, { action }]) => action);
const FORMS = { SWITCH: ' Give true or false.', LINES: ' Give one a line.', VALUE: '' };

function kindOf(setting: Setting) {
  if (isSwitch(setting)) return 'SWITCH';
  return isRepeatable(setting) ? 'LINES' : 'VALUE';
}

function inputOf(setting: Setting) {
  const description = asSentence(setting.help) + FORMS[kindOf(setting)];
  const own = setting.defaultIn?.action;
  return own === undefined
    ? { description: `${description} By default as in the project's settings.` }
    : { description, default: String(own) };
}

/** Replaces what stands between the two comments that name this part. */
function fill(text: string, part: string, entries: [string, unknown][]) {
  const region = new RegExp(`^( *)(# From here to "end of the ${part}".*\\n)[^]*?(?=^ *# end of the ${part})`, 'm');
  expect(text).toMatch(region);
  const yaml = stringify(Object.fromEntries(entries), { lineWidth: 110 });
  return text.replace(region, (_all, indent, comment) => indent + comment + yaml.replace(/^(?=.)/gm, indent));
}

test("the action's inputs are what the table of settings gives (`npm run schemas` writes them)", async () => {
  const path = join(repository, 'action.yml');
  const inputs = ROWS.map(([key, row]): [string, unknown] => [dashed(key), inputOf(row)]);
  const variables = ROWS.map(([key, row]): [string, unknown] => [
    `INPUT_${kindOf(row)}_${dashed(key).replaceAll('-', '_').toUpperCase()}`,
    `\${{ inputs.${dashed(key)} }}`,
  ]);
  const withInputs = fill(readFileSync(path, 'utf8'), 'inputs', inputs);
  await expect(fill(withInputs, 'variables', variables)).toMatchFileSnapshot(path);
});
