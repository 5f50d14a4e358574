import type { Command } from 'commander';
import { defineRequests } from '../backlog/ask.js';
import { defineDelivery } from '../backlog/deliver.js';
import { definePlan } from '../backlog/plan.js';
import { defineReading } from '../backlog/read.js';
import { defineRun } from '../backlog/run.js';
import { defineSteering } from '../backlog/steer.js';

export function define(command: Command): void {
  definePlan(command.command('plan').description('have an agent that only reads write a list from a goal'));
  defineRun(command.command('run').description('work through a list of tasks, into one tested branch'));
  defineReading(command);
  defineSteering(command);
  defineDelivery(command);
  defineRequests(command);
}
