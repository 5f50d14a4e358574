// What the reaper becomes when the supervisor has died.
import { runFolder } from '../../journal/folders.js';
import { closeLostRun } from '../lost.js';

const [state = '', runId = ''] = process.argv.slice(2);
await closeLostRun(runFolder(state, runId), process.env);
