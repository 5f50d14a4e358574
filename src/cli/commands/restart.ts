import type { Command } from 'commander';
import { defineSteering } from '../named-run.js';

export function define(command: Command): void {
  defineSteering(command, 'restart', 'the agent is being restarted.');
}
