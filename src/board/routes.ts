import { readFile } from 'node:fs/promises';
import type { IncomingMessage } from 'node:http';
import { text } from 'node:stream/consumers';
import { UsageError } from '../core/errors.js';
import { parseObject } from '../core/fields.js';
import { TASK_LIMIT } from '../run/request.js';
import { lookAt, markCollected } from '../runs/follow.js';
import { MISSING, rethrowUnless } from '../system/expected-errors.js';
import { isSameKey, type Keys } from './access.js';
import { act } from './actions.js';
import { createSurveyor, findListed, type Scope } from './survey.js';
import { renderDocument, type View } from './views/document.js';
import { type Links, linksFor } from './views/links.js';
import { viewBacklog, viewOverview } from './views/overview.js';
import { viewRun } from './views/run.js';

export interface Reply {
  status: number;
  type: 'text/html' | 'text/plain' | 'application/json';
  body: string;
  headers?: Record<string, string>;
}

/** A report gets an origin of its own, so that nothing in it can reach the board or the network. */
const REPORT_POLICY = [
  'sandbox allow-scripts',
  "default-src 'none'",
  "script-src 'unsafe-inline' 'wasm-unsafe-eval'",
  "style-src 'unsafe-inline'",
  'img-src data:',
  "form-action 'none'",
  "frame-ancestors 'self'",
].join('; ');

export function refusal(status: number, why: string): Reply {
  return { status, type: 'text/plain', body: why };
}

/**
 * - `GET /TOKEN/`, `/TOKEN/runs/ID` and `/TOKEN/backlogs/ID` give a page, and with `?live` its content as it now stands.
 * - `POST /TOKEN/actions` carries out an action.
 * - `GET /KEY/reports/ID` gives a stored report, for that report's own key.
 */
export function createRoutes(scope: Scope, keys: Keys): (request: IncomingMessage) => Promise<Reply> {
  const survey = createSurveyor(scope);
  const links: Links = linksFor(keys);

  async function report(id: string): Promise<Reply> {
    const { folder } = findListed(await survey(), id);
    markCollected(folder, await lookAt(folder, scope.env));
    const body = await readFile(folder.page, 'utf8').catch(rethrowUnless(MISSING));
    if (body === undefined) return refusal(404, `The page of this run is missing. Try \`chaperone report ${id}\`.`);
    return { status: 200, type: 'text/html', body, headers: { 'content-security-policy': REPORT_POLICY } };
  }

  async function view(kind: string, id: string, showsAll: boolean): Promise<View | undefined> {
    if (kind === 'runs') return viewRun(findListed(await survey(), id), links);
    if (kind === 'backlogs') return viewBacklog(await survey(), id, links);
    return kind === '' ? viewOverview(await survey(), { scope, links, showsAll }) : undefined;
  }

  return async (request) => {
    const { pathname, searchParams } = new URL(`http://board${request.url}`);
    const [, key, kind = '', id = ''] = pathname.split('/');
    if (!isSameKey(key, kind === 'reports' ? keys.ofReport(id) : keys.token)) {
      return refusal(403, 'Open the whole address that `chaperone board` printed.');
    }
    if (request.method !== (kind === 'actions' ? 'POST' : 'GET')) return refusal(405, 'Wrong method.');
    if (kind === 'reports') return report(id);
    if (kind === 'actions') {
      const done = await act(await readBody(request), await survey(), scope);
      return json({ message: done.message, goTo: done.runId && links.run(done.runId) });
    }
    const shown = await view(kind, id, searchParams.has('all'));
    if (!shown) return refusal(404, 'There is no such page.');
    if (searchParams.has('live')) return json({ title: shown.title, content: shown.content.source });
    return { status: 200, type: 'text/html', body: renderDocument(shown, links) };
  };
}

async function readBody(request: IncomingMessage): Promise<unknown> {
  if (!(Number(request.headers['content-length']) <= TASK_LIMIT)) throw new UsageError('that is too long to send');
  return parseObject(await text(request));
}

function json(value: object): Reply {
  return { status: 200, type: 'application/json', body: JSON.stringify(value) };
}
