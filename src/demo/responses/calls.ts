// Scripts name Claude Code's tools. These are the calls with which Codex does the same.
import { readFileSync } from 'node:fs';
import type { Call } from '../../core/call.js';
import { shellQuote } from '../../core/text.js';

/** One item of an answer of the Responses API. */
export type Item = Record<string, unknown>;

interface CommandInput {
  cmd: string;
  workdir?: string;
  yield_time_ms: number;
}

/** How long Codex waits for a command before it tells the model that it still runs. It accepts nothing beyond these. */
const WAIT_MS = { shortest: 250, longest: 30_000 };

/** Each call is awaited to its end, as Claude Code awaits it, and one that is refused does not stop the next. */
const PRELUDE = `// @exec: {"yield_time_ms": 3600000}
async function run(input) {
  let result = await tools.exec_command(input);
  let output = result.output;
  while (result.session_id !== undefined && input.yield_time_ms > ${WAIT_MS.shortest}) {
    result = await tools.write_stdin({ session_id: result.session_id, yield_time_ms: ${WAIT_MS.longest} });
    output += result.output;
  }
  return result.exit_code ? 'Exit code ' + result.exit_code + '\\n' + output : output;
}`;

/** A script of code mode, in which most models call their tools. */
export function execItem(source: string): Item {
  return { type: 'custom_tool_call', name: 'exec', input: source };
}

export function functionItem(name: string, input: object, namespace?: string): Item {
  return { type: 'function_call', name, namespace, arguments: JSON.stringify(input) };
}

/** A call of `apply_patch`, from what stands between the patch's first and last line. */
export function patchCall(hunks: string): Call {
  return { tool: 'apply_patch', input: { hunks } };
}

export function itemsOf(calls: Call[], inCodeMode: boolean): Item[] {
  const inputs = calls.map(translate);
  if (!inCodeMode) {
    return inputs.map((input) =>
      typeof input === 'string'
        ? { type: 'custom_tool_call', name: 'apply_patch', input }
        : functionItem('exec_command', input),
    );
  }
  const lines = inputs.map((input) => {
    const call = `${typeof input === 'string' ? 'tools.apply_patch' : 'run'}(${JSON.stringify(input)})`;
    return `try { text(await ${call}); } catch (error) { text(String(error)); }`;
  });
  return lines.length > 0 ? [execItem([PRELUDE, ...lines].join('\n'))] : [];
}

/** A command, or the text of a patch. */
function translate({ tool, input }: Call): CommandInput | string {
  const { command = '', workdir, file_path: path = '', ...texts } = input as Record<string, string | undefined>;
  const patch = (hunks = ''): string => `*** Begin Patch\n${hunks}\n*** End Patch\n`;
  switch (tool) {
    case 'Bash':
      return { cmd: command, workdir, yield_time_ms: input.run_in_background ? WAIT_MS.shortest : WAIT_MS.longest };
    case 'Read':
      return { cmd: `head -n ${input.limit ?? 2000} ${shellQuote(path)}`, yield_time_ms: WAIT_MS.longest };
    case 'Write':
      return patch(`*** Add File: ${path}\n${marked('+', texts.content ?? '')}`);
    case 'Edit': {
      const hunks = hunksOf(path, texts.old_string ?? '', texts.new_string ?? '', input.replace_all === true);
      return patch(`*** Update File: ${path}\n${hunks}`);
    }
    case 'apply_patch':
      return patch(texts.hunks);
    default:
      throw new Error(`The scripted model knows no call of Codex for ${tool}. Give the reply its items.`);
  }
}

/** An edit may begin and end inside a line, and a patch may not. So this reads the file as it is now. */
function hunksOf(path: string, before: string, after: string, everywhere: boolean): string {
  const pieces = readFileSync(path, 'utf8').split(before);
  const hunks = pieces.slice(1, everywhere ? undefined : 2).map((following, index) => {
    const [head, tail] = [pieces[index]?.split('\n').at(-1), /^.*\n?/.exec(following)?.[0]];
    return ['@@', marked('-', `${head}${before}${tail}`), marked('+', `${head}${after}${tail}`)];
  });
  return hunks
    .flat()
    .filter((line) => line !== '')
    .join('\n');
}

function marked(sign: string, text: string): string {
  const lines = text === '' ? [] : text.replace(/\n$/, '').split('\n');
  return lines.map((line) => `${sign}${line}`).join('\n');
}
