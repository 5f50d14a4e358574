import type { NotePlace } from '../profile.js';

const IN_PROJECT = '/.claude';
const PRIVATE_CONFIG = /^\/claude\/[^/]+/;
const PLAN = /^\/plans(\/[^/]+\.md)?$/;
const MEMORY = /^\/projects\/([^/]+)\/memory(\/.+\.md)?$/;
const SUBAGENT_MEMORY = /^\/agent-memory(-local)?\/[^/]+(\/.+\.md)?$/;
/** Claude Code cuts a longer folder name here, and adds a hash. */
const LONGEST_NAME = 200;

export function isNote({ inProject, inState, inOwnFolder, projectFolders }: NotePlace): boolean {
  if (inProject.startsWith(IN_PROJECT) && SUBAGENT_MEMORY.test(inProject.slice(IN_PROJECT.length))) return true;
  const note = PRIVATE_CONFIG.test(inState) ? inState.replace(PRIVATE_CONFIG, '') : inOwnFolder;
  const [, owner] = MEMORY.exec(note) ?? [];
  if (owner === undefined) return PLAN.test(note) || SUBAGENT_MEMORY.test(note);
  // The memory of the user's other projects stays closed.
  const names = projectFolders().map((folder) => folder.replace(/[^a-z\d]/gi, '-'));
  return names.some((name) => name.slice(0, LONGEST_NAME) === owner.slice(0, LONGEST_NAME));
}
