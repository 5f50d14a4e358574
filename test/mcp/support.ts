import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { StdioClientTransport } from '@modelcontextprotocol/sdk/client/stdio.js';
import { InMemoryTransport } from '@modelcontextprotocol/sdk/inMemory.js';
import type { Transport } from '@modelcontextprotocol/sdk/shared/transport.js';
import { expect, onTestFinished } from 'vitest';
import { createServer } from '../../src/mcp/server.js';
import { settleTerms, type Terms } from '../../src/mcp/terms.js';
import { cliPath } from '../support/cli.js';

interface Place {
  project: string;
  env: Record<string, string>;
}

/** The SDK's client, joined to a server in this process. */
export async function serveHere({ project, env }: Place, request: Partial<Terms['request']> = {}) {
  const [ours, theirs] = InMemoryTransport.createLinkedPair();
  await createServer(settleTerms({ project, flags: {}, ...request }, env)).connect(theirs);
  return connect(ours);
}

/** The SDK's client, joined to the built command. */
export function serveCommand({ project, env }: Place, flags: string[]) {
  return connect(
    new StdioClientTransport({ command: process.execPath, args: [cliPath, 'mcp', ...flags], cwd: project, env }),
  );
}

async function connect(transport: Transport) {
  const client = new Client({ name: 'test', version: '1.0.0' });
  await client.connect(transport);
  onTestFinished(() => client.close());
  // From here on the client checks each result against its tool's schema.
  const { tools } = await client.listTools();

  async function ask(name: string, input: Record<string, unknown>) {
    const result = await client.callTool({ name, arguments: input }, undefined, { timeout: 120_000 });
    return { ...result, text: (result.content as { text: string }[])[0].text };
  }
  return {
    client,
    tools,
    async call(name: string, input: Record<string, unknown> = {}) {
      const { isError, structuredContent, text } = await ask(name, input);
      expect(isError, text).toBeUndefined();
      expect(JSON.parse(text)).toEqual(structuredContent);
      return JSON.parse(text);
    },
    /** The message with which the call is refused. */
    async refusal(name: string, input: Record<string, unknown>) {
      const { isError, text } = await ask(name, input);
      expect(isError, text).toBe(true);
      return text;
    },
  };
}
