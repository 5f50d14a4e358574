import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { hookedProject } from '../landing/hooks-support.js';

test("a hook runs in the run's sandbox, and what it stages there is committed", async () => {
  const { offer, hook, sh, home } = await hookedProject();
  hook('pre-commit', 'touch ~/escaped; git log -1 --format=%s >> b.txt; git add b.txt');
  const { commits } = await offer({ 'b.txt': 'b\n' }, { settings: { sandbox: true } });
  expect(sh(`git show ${commits[0]}:b.txt`)).toBe('b\nstart');
  expect(existsSync(join(home, 'escaped'))).toBe(false);
});
