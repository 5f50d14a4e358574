import { expect, test } from 'vitest';
import { findDocuments } from '../../../src/backlog/lists/documents.js';
import { tempDir } from '../../support/temp.js';

test("OpenSpec's documents are found beside its tasks", () => {
  const names = ['proposal.md', 'design.md', 'specs/alerts/mail/spec.md', 'specs/tides/spec.md'];
  const paths = names.map((name) => `openspec/changes/alerts/${name}`);
  const project = tempDir(Object.fromEntries([...paths, 'specs/other/spec.md'].map((path) => [path, 'text'])));
  expect(findDocuments('openspec/changes/alerts/tasks.md', project)).toEqual(paths);
  expect(findDocuments('tasks.md', project)).toEqual([]);
});
