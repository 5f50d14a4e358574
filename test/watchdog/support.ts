import { join } from 'node:path';
import { stateFolder } from '../../src/config/folders.js';
import { bareEnvironment, chaperone } from '../support/cli.js';
import { runStore } from '../support/journals.js';
import { tempDir } from '../support/temp.js';

/** A user with one project, whose runs are stored by hand. */
export function userWith(settings = {}) {
  const env = bareEnvironment();
  const state = stateFolder(env);
  const project = tempDir({ 'chaperone.yaml': JSON.stringify(settings) });
  const cli = (...args: string[]) => chaperone(args, { cwd: project, env });
  return {
    ...{ env, state, project, cli },
    store: runStore(state, project, join(project, 'chaperone.yaml')),
    json: async (...args: string[]) => JSON.parse(String((await cli(...args, '--json')).stdout)),
  };
}
