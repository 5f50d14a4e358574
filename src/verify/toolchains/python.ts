import { asFields, type Fields } from '../../core/fields.js';
import { shellQuote } from '../../core/text.js';
import { parseToml } from '../../system/toml.js';
import { findVirtualEnvironment } from './installers.js';
import type { ProjectView, Tasks, Toolchain } from './project.js';

export const PYTHON_FILES = [
  'pyproject.toml',
  'setup.py',
  'setup.cfg',
  'requirements.txt',
  'requirements-dev.txt',
  'pytest.ini',
  'tox.ini',
  'Pipfile',
  'conftest.py',
];

export function describePython(project: ProjectView): Toolchain {
  const { has, read } = project;
  const manifests = read(...PYTHON_FILES);
  const tools = asFields(parseToml(read('pyproject.toml'))?.tool);
  const { name, python } = choosePython(project, tools);
  const tasks: Tasks = { test: `${python} ${choosePythonRunner(project, manifests)}` };
  if (/\bflake8\b/.test(manifests)) tasks.lint = `${python} -m flake8`;
  if (/\bmypy\b/.test(manifests)) {
    // A folder on the command line would overrule the files that the project has chosen.
    const namesFiles =
      ['files', 'packages', 'modules'].some((key) => key in asFields(tools.mypy)) ||
      /^\[mypy\][^[]*^(?:files|packages|modules) *=/m.test(read('mypy.ini', '.mypy.ini', 'setup.cfg'));
    tasks.typecheck = `${python} -m mypy${namesFiles ? '' : ' .'}`;
  }
  if (/\bruff\b/.test(manifests) || has('ruff.toml', '.ruff.toml')) {
    // Many projects set `fix = true`, with which a plain check rewrites files.
    tasks.lint = `${python} -m ruff check --no-fix`;
    tasks.format = `${python} -m ruff format`;
  }
  return { name, tasks };
}

function choosePython(project: ProjectView, tools: Fields): { name: string; python: string } {
  const { has, read } = project;
  const venv = findVirtualEnvironment(project);
  const own = venv && shellQuote(`${venv}/bin/python`);
  if (has('uv.lock') || (!has('poetry.lock') && 'uv' in tools)) {
    // `uv run` looks only in `.venv`, and would rework an environment that pip has filled.
    const isOfUv = venv === '.venv' && /^uv *=/m.test(read('.venv/pyvenv.cfg'));
    return { name: 'uv', python: own === undefined || isOfUv ? 'uv run python' : own };
  }
  if (has('poetry.lock') || 'poetry' in tools) {
    return { name: 'Poetry', python: own === undefined || venv === '.venv' ? 'poetry run python' : own };
  }
  return { name: 'Python', python: own ?? 'python3' };
}

function choosePythonRunner(project: ProjectView, manifests: string): string {
  if (manifests.includes('pytest') || project.has('conftest.py')) return '-m pytest';
  if (project.has('manage.py')) return 'manage.py test';
  const tests = listPythonTests(project);
  const [first] = tests;
  // unittest would silently leave out tests that are plain functions.
  if (first === undefined || !tests.every((path) => project.read(path).includes('TestCase'))) return '-m pytest';
  const folder = first.split('/')[0];
  return folder === '.' || project.has(`${folder}/__init__.py`) ? '-m unittest' : `-m unittest discover -s ${folder}`;
}

export function listPythonTests({ list }: ProjectView): string[] {
  const paths = ['tests', 'test', '.'].flatMap((folder) => list(folder).map((name) => `${folder}/${name}`));
  return paths.filter((path) => /\/test[^/]*\.py$/.test(path));
}

/** The requirements may then be those of the documentation, and the test command is a guess. */
export function hasOnlyRequirements(project: ProjectView): boolean {
  const others = PYTHON_FILES.filter((name) => !name.startsWith('requirements'));
  const showsTests = listPythonTests(project).length > 0 || project.read(...PYTHON_FILES).includes('pytest');
  return !showsTests && !project.has(...others, 'manage.py');
}
