import { McpServer } from '@modelcontextprotocol/sdk/server/mcp.js';
import { StdioServerTransport } from '@modelcontextprotocol/sdk/server/stdio.js';
import { readManifest } from '../config/package.js';
import { refuseInsideRun } from '../landing/only-a-person.js';
import { AFTER_VERDICT_TOOLS, MERGE_TOOLS } from './after-verdict.js';
import { BACKLOG_REVIEW_TOOLS } from './backlog-review.js';
import { BACKLOG_TOOLS } from './backlogs.js';
import type { ServerTerms } from './terms.js';
import { TOOLS } from './tools.js';

const INSTRUCTIONS =
  'Chaperone runs a coding task in another coding agent, judges its every call by a policy, and runs the checks itself. ' +
  'Call start_run, then wait_run until there is a verdict. Only PASS means that the checks passed, whatever the agent reports. ' +
  'ESCALATE is for the user to decide. Do not edit the project while a run without a worktree is live in it.';

/** The SDK would declare draft-07, which newer clients reject. These schemas mean the same in every dialect. */
const NO_DIALECT = { $schema: undefined };

/** `left` aborts when the client has gone. What a tool throws, the SDK turns into an error result for the caller. */
export function createServer(terms: ServerTerms, left: AbortSignal = new AbortController().signal): McpServer {
  const server = new McpServer({ name: 'chaperone', version: readManifest().version }, { instructions: INSTRUCTIONS });
  const tools = {
    ...TOOLS,
    ...AFTER_VERDICT_TOOLS,
    ...BACKLOG_TOOLS,
    ...BACKLOG_REVIEW_TOOLS,
    ...(terms.allowMerge && MERGE_TOOLS),
  };
  for (const [name, { call, inputSchema, outputSchema, ...about }] of Object.entries(tools)) {
    const description = {
      ...about,
      inputSchema: inputSchema.meta(NO_DIALECT),
      outputSchema: outputSchema.meta(NO_DIALECT),
    };
    server.registerTool(name, description, async (input, { signal }) => {
      // A supervised agent that is given this server could otherwise approve its own calls.
      if (!about.annotations.readOnlyHint) refuseInsideRun({ tool: name }, terms.env);
      const text = JSON.stringify(await call(terms, input, AbortSignal.any([signal, left])));
      return { structuredContent: JSON.parse(text), content: [{ type: 'text', text }] };
    });
  }
  return server;
}

export async function serveOnStdio(terms: ServerTerms): Promise<void> {
  const left = new AbortController();
  // The transport does not notice the end of its input. Once the waits are over, nothing keeps this process alive.
  process.stdin.once('end', () => left.abort());
  await createServer(terms, left.signal).connect(new StdioServerTransport());
}
