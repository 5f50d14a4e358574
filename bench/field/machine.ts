// What a stage needs of this machine to run a real project's tools.
import { symlinkSync, writeFileSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { CLAUDE, CODEX } from '../support/machine.js';
import type { Stage } from '../support/stage.js';

/** Where toolchains, caches, registries and certificates are. The home is temporary, so only these can lead to them. */
const PASSED_ON = `
  GOROOT GOPATH GOCACHE GOMODCACHE GOFLAGS GOTOOLCHAIN GOPROXY GOSUMDB CARGO_HOME RUSTUP_HOME RUSTUP_TOOLCHAIN
  JAVA_HOME MAVEN_OPTS GRADLE_USER_HOME GEM_HOME PYENV_ROOT VIRTUAL_ENV
  XDG_CACHE_HOME npm_config_cache PNPM_HOME YARN_GLOBAL_FOLDER COREPACK_HOME PIP_CACHE_DIR UV_CACHE_DIR POETRY_CACHE_DIR
  npm_config_registry COREPACK_NPM_REGISTRY PIP_INDEX_URL UV_DEFAULT_INDEX
  NODE_EXTRA_CA_CERTS SSL_CERT_FILE SSL_CERT_DIR PIP_CERT REQUESTS_CA_BUNDLE CURL_CA_BUNDLE GIT_SSL_CAINFO`
  .trim()
  .split(/\s+/);

const REFUSING_BWRAP = "#!/bin/sh\necho 'bwrap: No permissions to create a new namespace' >&2\nexit 1\n";

/** Gives the stage the caller's toolchains, with the pinned agents before any other. */
export function equipStage({ root, env }: Stage, hasSandbox: boolean): void {
  const bin = join(root, 'bin');
  symlinkSync(CLAUDE, join(bin, 'claude'));
  symlinkSync(CODEX, join(bin, 'codex'));
  if (!hasSandbox) writeFileSync(join(bin, 'bwrap'), REFUSING_BWRAP, { mode: 0o755 });
  // `npm run` adds Chaperone's own tools, which would stand in for those that a copy lacks.
  const folders = (process.env.PATH ?? '')
    .split(delimiter)
    .filter((folder) => !/node_modules\/\.bin$|node-gyp-bin$/.test(folder));
  env.PATH = [bin, ...folders].join(delimiter);
  for (const name of PASSED_ON) {
    const value = process.env[name];
    if (value !== undefined) env[name] = value;
  }
}
