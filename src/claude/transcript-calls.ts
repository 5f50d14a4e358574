import { closeSync, openSync, readSync } from 'node:fs';
import { StringDecoder } from 'node:string_decoder';
import * as z from 'zod';
import type { Call } from '../core/call.js';

const entrySchema = z.object({
  cwd: z.string().optional().catch(undefined),
  message: z.object({ content: z.array(z.unknown()) }),
});
const useSchema = z.object({
  type: z.literal('tool_use'),
  id: z.string().optional(),
  name: z.string(),
  input: z.record(z.string(), z.unknown()),
});

/** The tool calls in a Claude Code transcript, each once. Lines of any other shape are passed over. */
export function readTranscriptCalls(path: string): Call[] {
  const calls = new Map<string | number, Call>();
  for (const line of readLines(path)) {
    const entry = line.includes('tool_use') ? entrySchema.safeParse(parseJson(line)).data : undefined;
    for (const block of entry?.message.content ?? []) {
      const use = useSchema.safeParse(block).data;
      if (use) calls.set(use.id ?? calls.size, { tool: use.name, input: use.input, cwd: entry?.cwd });
    }
  }
  return [...calls.values()];
}

function parseJson(line: string): unknown {
  try {
    return JSON.parse(line.trim());
  } catch {
    return undefined;
  }
}

/** A transcript can be larger than the longest string. */
function* readLines(path: string): Generator<string> {
  const descriptor = openSync(path, 'r');
  const decoder = new StringDecoder();
  const buffer = Buffer.allocUnsafe(1024 * 1024);
  let rest = '';
  try {
    for (let size = readSync(descriptor, buffer); size > 0; size = readSync(descriptor, buffer)) {
      const lines = decoder.write(buffer.subarray(0, size)).split('\n');
      lines[0] = rest + lines[0];
      rest = lines.pop() ?? '';
      yield* lines;
    }
    yield rest;
  } finally {
    closeSync(descriptor);
  }
}
