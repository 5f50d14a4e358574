import { basename, resolve } from 'node:path';

const TOKEN = /#.*|\d*[<>]+&?|[;&|()\n]|(?:'[^']*'|"(?:\\.|[^"\\])*"|\\[\s\S]|[^\s;&|()<>'"\\])+/g;
const QUOTING = /'([^']*)'|"((?:\\.|[^"\\])*)"|\\([\s\S])/g;

/** Words that stand before the real command. */
const PREFIXES = new Set(
  `! { if then else elif do while until env time exec command nice nohup timeout stdbuf xvfb-run cross-env npx bunx
  uv poetry pipenv pdm bundle pnpm yarn run`.split(/\s+/),
);
const SHELL = /^(?:ba|z|da|k)?sh$/;
const INTERPRETER = /^(?:(?:ba|z|da|k)?sh|source|\.|node|tsx|ts-node|bun|deno|python[\d.]*|ruby|perl|php|lua|Rscript)$/;
/** After these, an interpreter's arguments are code or input to a tool, not a script. */
const NO_SCRIPT = /^(?:-m.*|-c|-p|--eval|--print|--test|--check|--run|test|task)$/;
const TAKES_VALUE = /^(?:-r|--require|--import|--loader|--env-file|-W|-X|-I)$/;

/** The absolute paths of the scripts that a command line runs by their path, as far as its text shows. */
export function findScripts(line: string, start: string): string[] {
  const folders = [start];
  return splitCommands(line).flatMap((words) => {
    const cwd = folders.at(-1) ?? start;
    const [program = '', ...args] = dropPrefixes(words).map((word) => word.replace(/^\$(?:PWD\b|\{PWD\})/, () => cwd));
    if (program === '(') folders.push(cwd);
    else if (program === ')') folders.pop();
    else if (program === 'cd' || program === 'pushd') folders.splice(-1, 1, resolve(cwd, args.at(-1) ?? '.'));
    else if (INTERPRETER.test(basename(program))) return findInterpreted(basename(program), args, cwd);
    else if (program.includes('/') || /\.(?:py|rb|sh|[cm]?[jt]s)$/.test(program)) return [resolve(cwd, program)];
    return [];
  });
}

function findInterpreted(interpreter: string, args: string[], cwd: string): string[] {
  const isShell = SHELL.test(interpreter);
  for (let position = 0; position < args.length; position++) {
    const word = args[position] ?? '';
    if (isShell && /^-[a-z]*c[a-z]*$/.test(word)) return findScripts(args[position + 1] ?? '', cwd);
    if (!isShell && (word === '-e' || NO_SCRIPT.test(word))) return [];
    if (isShell ? /^[-+][a-z]*o$/i.test(word) : TAKES_VALUE.test(word)) position++;
    else if (!word.startsWith('-') && word !== 'run') return isShell || /[./]/.test(word) ? [resolve(cwd, word)] : [];
  }
  return [];
}

function dropPrefixes(words: string[]): string[] {
  const first = words.findIndex((word) => !PREFIXES.has(word) && !/^(?:\w+=|-|[\d.]+[smh]?$(?<!^\.))/.test(word));
  return first === -1 ? [] : words.slice(first);
}

/** Simple commands as unquoted words, without redirections. A parenthesis is a command of its own. */
function splitCommands(line: string): string[][] {
  const commands: string[][] = [[]];
  let isTarget = false;
  for (const [token] of line.replaceAll('\\\n', '').matchAll(TOKEN)) {
    if (token === '(' || token === ')') commands.push([token], []);
    else if (/^[;&|\n#]/.test(token)) commands.push([]);
    else if (/^\d*[<>]/.test(token)) isTarget = true;
    else if (isTarget) isTarget = false;
    else commands.at(-1)?.push(token.replace(QUOTING, '$1$2$3'));
  }
  return commands;
}
