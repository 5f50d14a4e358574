// What the reaper becomes when the supervisor has died.
import { runFolder } from '../journal/folders.js';
import { closeLostRun } from './close-lost.js';
import { killMarkedProcesses, readSightings } from './processes.js';

const [state = '', runId = ''] = process.argv.slice(2);
const folder = runFolder(state, runId);
// First, since it needs no file: the run's folder may be gone, or the disk full.
await killMarkedProcesses('RUN', folder, readSightings(folder));
await closeLostRun(folder, process.env);
