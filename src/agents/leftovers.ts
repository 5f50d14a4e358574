// What an agent may leave or change in a project by itself. It is looked for whichever agent worked, since another may
// have started the run, or be open in the same folder.

export { removeSignalFile } from '../claude/hooks/signal.js';
export { isPlaceholder } from '../claude/placeholders.js';
export { hashLocalSettings, LOCAL_SETTINGS } from '../claude/user-settings.js';
