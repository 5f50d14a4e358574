import { once } from 'node:events';
import { mkdirSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { join } from 'node:path';
import { stringify } from 'smol-toml';
import type { ScriptedModel, Step } from '../player.js';
import { type ResponsesReply, startResponsesModel } from './model.js';

export const KEY_VARIABLE = 'SCRIPTED_PROVIDER_KEY';

/** Chaperone turns these off itself. The bare Codex needs them in its settings, or it contacts its vendor. */
export const OFFLINE_SETTINGS = { features: { plugins: false, apps: false }, analytics: { enabled: false } };

export interface ScriptedCodex {
  model: ScriptedModel;
  /** To add to an environment that was built from nothing. */
  env: Record<string, string>;
  /** Also to add: they lead every other request to a listener that refuses it. */
  proxies: Record<string, string>;
  /** What any program has tried to reach beyond loopback. */
  strays: string[];
  close(): void;
}

/** Gives a home the settings with which Codex talks to a scripted model. `settings` go into config.toml too. */
export async function startScriptedCodex(
  home: string,
  script: Step<ResponsesReply>[],
  settings: Record<string, unknown> = {},
  retries = 0,
): Promise<ScriptedCodex> {
  const model = await startResponsesModel(script);
  const scripted = {
    ...{ name: 'Scripted', base_url: `${model.url}/v1`, wire_api: 'responses', env_key: KEY_VARIABLE },
    ...{ request_max_retries: retries, stream_max_retries: retries },
  };
  mkdirSync(join(home, '.codex'), { recursive: true });
  const config = stringify({ model_provider: 'scripted', model_providers: { scripted }, ...settings });
  writeFileSync(join(home, '.codex/config.toml'), config);

  const strays: string[] = [];
  const proxy = createServer(({ url }, response) => {
    strays.push(String(url));
    response.writeHead(403).end();
  }).on('connect', ({ url }, socket) => {
    strays.push(String(url));
    socket.destroy();
  });
  await once(proxy.listen(0, '127.0.0.1'), 'listening');
  const address = `http://127.0.0.1:${(proxy.address() as AddressInfo).port}`;
  const proxies = { HTTP_PROXY: address, HTTPS_PROXY: address, ALL_PROXY: address, NO_PROXY: '127.0.0.1,localhost' };

  return {
    model,
    env: { [KEY_VARIABLE]: 'sk-made-up-for-the-scripted-provider' },
    proxies,
    strays,
    close(): void {
      model.close();
      proxy.close().closeAllConnections();
    },
  };
}
