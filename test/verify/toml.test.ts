import { expect, test } from 'vitest';
import { parseToml } from '../../src/system/toml.js';
import { findMix } from '../../src/verify/harness/parts.js';
import { findChangedTasks } from '../../src/verify/test-scripts.js';

const path = 'pyproject.toml';
const BEFORE = '[tool.pytest.ini_options]\naddopts = "-q"\n';

test.each([
  ['[tool.pytest.ini_options]\n  "addopts" = "-q -k fast"\n', ['pytest addopts']],
  ['[tool]\npytest.ini_options = { addopts = "-q --deselect a" }\n', ['pytest addopts']],
  ['[tool.pytest.ini_options]\naddopts = [\n"-q",\n"--ignore=a",\n]\n', ['pytest addopts']],
  ["[tool.pytest.ini_options]\naddopts = '-q' # quiet\n", []],
  [`${BEFORE}[tool.other]\ntestpaths = "-k"\n`, []],
])("pytest's options in %j change %j", (after, changed) => {
  expect(findChangedTasks({ path, before: BEFORE, after }, [])).toEqual(changed);
});

test('the harness is taken out of TOML however its keys are written', () => {
  const code = '[project]\nv = 2.0\n[tool]\npytest.ini_options.addopts = "-k fast"\nhatch.build.x = 1\n';
  const mixed = findMix(path)({ path, code, harness: `[project]\nv = 1\n${BEFORE}`, checks: [] });
  expect(parseToml(mixed)).toEqual(parseToml(`[project]\nv = 2.0\n[tool.hatch.build]\nx = 1\n${BEFORE}`));
});

test('a file whose harness is unchanged keeps its text', () => {
  const code = `# A comment\n[project]\nv = 2\n[tool.hatch]\n${BEFORE}`;
  expect(findMix(path)({ path, code, harness: BEFORE, checks: [] })).toBe(code);
});
