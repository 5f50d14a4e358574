// With a real Python, since the fault that these guard against lies in how it finds its modules.
import { expect, test } from 'vitest';
import { landingProject, writing } from '../landing/support.js';

const FILES = {
  '.gitignore': '.venv\n__pycache__\n.pytest_cache\n',
  'pyproject.toml': '[project]\nname = "calc"\n',
  'src/calc.py': 'one = 1\n',
  'tests/test_calc.py': 'import calc\ndef test_one():\n    assert calc.one == 1\n',
};
const inVenv = (folder: string) =>
  `/usr/bin/python3 -m venv --without-pip --system-site-packages ${folder}; for site in ${folder}/lib/*/site-packages; do echo "$PWD/src" > $site/calc.pth; done`;

test.each([
  ['in .venv', inVenv('.venv'), '.venv/bin/python'],
  ['in an environment outside the project', inVenv('~/envs/calc'), '~/envs/calc/bin/python'],
  [
    "in the user's own site-packages",
    'site=$(/usr/bin/python3 -m site --user-site); mkdir -p $site; echo "$PWD/src" > $site/calc.pth',
    '/usr/bin/python3',
  ],
])('with an editable install %s, broken code fails and good code is proven', async (_where, install, python) => {
  const { sh, run } = landingProject(FILES);
  sh(install);
  const flags = { verify: `${python} -m pytest -q`, worktree: true, fixRounds: 0 };
  expect(await run(writing({ 'src/calc.py': 'one = 20\n' }), flags)).toMatchObject({ reason: 'checks_failed' });
  const good = {
    'src/calc.py': 'one = 1\ntwo = 2\n',
    'tests/test_two.py': 'import calc\ndef test_two():\n    assert calc.two == 2\n',
  };
  expect(await run(writing(good), { ...flags, trials: true })).toMatchObject({
    verdict: 'PASS',
    evidence: { level: 'proven' },
  });
});
