import type { Command } from 'commander';

export interface CommandEntry {
  name: string;
  group: string;
  summary: string;
  load: () => Promise<{ define: (command: Command) => void }>;
}

export const RUN_COMMAND: CommandEntry = {
  name: 'run',
  group: 'Start:',
  summary: 'supervise one task',
  load: () => import('./commands/run.js'),
};
