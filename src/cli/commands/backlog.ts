import type { Command } from 'commander';
import { defineRequests } from '../backlog/ask.js';
import { defineDelivery } from '../backlog/deliver.js';
import { defineReading } from '../backlog/read.js';
import { defineRun } from '../backlog/run.js';
import { defineSteering } from '../backlog/steer.js';

export function define(command: Command): void {
  defineRun(command.command('run').description('work through a list of tasks, into one tested branch'));
  defineReading(command);
  defineSteering(command);
  defineDelivery(command);
  defineRequests(command);
}
