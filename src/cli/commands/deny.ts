import type { Command } from 'commander';
import { defineAnswer } from '../named-run.js';

export function define(command: Command): void {
  defineAnswer(command, 'deny', 'refused.');
}
