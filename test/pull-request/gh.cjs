// A stand-in for gh. It keeps its pull requests in a file, and refuses any call that it does not know.
const { readFileSync, writeFileSync } = require('node:fs');
const { parseArgs } = require('node:util');

const file = process.env.STAND_IN_GH;
const state = JSON.parse(readFileSync(file, 'utf8'));
const texts = ['repo', 'head', 'base', 'state', 'limit', 'json', 'title', 'body-file', 'hostname', 'method', 'input'];
const options = Object.fromEntries(texts.map((name) => [name, { type: 'string' }]));
const { values, positionals } = parseArgs({
  options: { ...options, draft: { type: 'boolean' }, undo: { type: 'boolean' } },
  allowPositionals: true,
});
const command = positionals[0] === 'api' ? 'api' : positionals.slice(0, 2).join(' ');
const numbered = (number) => state.pulls.find((pull) => pull.number === Number(number));

const commands = {
  'auth status': () => {},
  'pr list': () => {
    const found = state.pulls.filter(({ head }) => head === values.head).reverse();
    const fields = values.json.split(',');
    console.log(JSON.stringify(found.map((pull) => Object.fromEntries(fields.map((name) => [name, pull[name]])))));
  },
  'pr create': () => {
    const [host, owner, name] = values.repo.split('/');
    const [head, login = owner] = values.head.split(':').reverse();
    const number = state.pulls.length + 1;
    const url = `https://${host}/${owner}/${name}/pull/${number}`;
    const text = { title: values.title, body: readFileSync(0, 'utf8') };
    const ends = { head, headRepositoryOwner: { login }, isCrossRepository: login !== owner, baseRefName: values.base };
    state.pulls.push({ number, url, state: 'OPEN', isDraft: values.draft === true, ...text, ...ends });
    console.log(url);
  },
  'pr ready': () => {
    numbered(positionals[2]).isDraft = values.undo;
  },
  api: () => {
    const pull = state.pulls.find(({ url }) =>
      url?.endsWith(positionals[1].replace(/^repos(.+)\/pulls\//, '$1/pull/')),
    );
    const { base = pull.baseRefName, ...text } = JSON.parse(readFileSync(0, 'utf8'));
    Object.assign(pull, text, { baseRefName: base });
  },
};

const failure = state.failures[command];
if (failure) {
  console.error(failure.says);
  process.exitCode = failure.exitCode;
} else commands[command]();
state.calls.push(command);
writeFileSync(file, JSON.stringify(state));
