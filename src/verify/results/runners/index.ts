import { ava } from './ava.js';
import { bun } from './bun.js';
import { cargo } from './cargo.js';
import { ctest } from './ctest.js';
import { deno } from './deno.js';
import { dotnet } from './dotnet.js';
import { exunit } from './exunit.js';
import { go } from './go.js';
import { jest } from './jest.js';
import { gradle, maven } from './jvm.js';
import { minitest } from './minitest.js';
import { mocha } from './mocha.js';
import { nextest } from './nextest.js';
import { nodeSpec } from './node-spec.js';
import { phpunit } from './phpunit.js';
import { playwright } from './playwright.js';
import { pytest } from './pytest.js';
import { rspec } from './rspec.js';
import type { Runner } from './runner.js';
import { tap } from './tap.js';
import { unittest } from './unittest.js';
import { vitest } from './vitest.js';

export const RUNNERS: Runner[] = [
  ava,
  bun,
  cargo,
  ctest,
  deno,
  dotnet,
  exunit,
  go,
  gradle,
  jest,
  maven,
  minitest,
  mocha,
  nextest,
  nodeSpec,
  phpunit,
  playwright,
  pytest,
  rspec,
  tap,
  unittest,
  vitest,
];
