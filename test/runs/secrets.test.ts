import { expect, test } from 'vitest';
import { listFileSecrets } from '../../src/runs/secrets.js';
import { tempDir } from '../support/temp.js';

test.each([
  ['API_KEY=`first-secret-1` # note', ['first-secret-1']],
  ['API_KEY=first-secret-1\nAPI_KEY=second-secret-2', ['first-secret-1', 'second-secret-2']],
  ['DB_PASSWORD=first#secret-1 # note', ['first#secret-1']],
  ['DB_PASSWORD="first\\$secret-1"', ['first\\$secret-1', 'first$secret-1']],
  ['PRIVATE_KEY="first-secret-1\nsecond-secret-2"', ['first-secret-1\nsecond-secret-2']],
  ['export API_TOKEN="first-secret-1";', ['first-secret-1']],
  ["API_TOKEN='first-secret-1' && echo set", ['first-secret-1']],
  ['DB_PASSWORD=first"#secret-1', ['first"#secret-1']],
  [Buffer.from('# Schlüssel\nAPI_KEY=first-secret-1', 'latin1'), ['first-secret-1']],
])('finds the secrets in %j', (content, secrets) => {
  expect(listFileSecrets(tempDir({ '.env': content }))).toEqual(expect.arrayContaining(secrets));
});
