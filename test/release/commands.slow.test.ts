import { test } from 'vitest';
import { chaperone } from '../support/cli.js';
import { expectKept, isRecording, readSurface, type Surface } from './facts.js';

const FLAG = /^ {2}(?:(-\w), )?(--?[\w-]+)(?: ([<[])\S+)?(.*)/;

function argumentsOf(help: string) {
  const words = help.split('\n')[0].match(/[<[]\S+/g) ?? [];
  const positions = words.filter((word) => !['[options]', '[command]'].includes(word));
  return positions.flatMap((word, at) => [
    `takes argument ${at + 1}`,
    ...(word.includes('...') ? [`repeats argument ${at + 1}`] : []),
    ...(word.startsWith('<') ? [`requires argument ${at + 1}`] : []),
  ]);
}

function flagsOf(help: string) {
  const ownPart = help.split('\nGlobal Options:')[0].replace(/\n {4,}/g, ' ');
  return ownPart.split('\n').flatMap((line) => {
    const [, short, long, bracket, description] = FLAG.exec(line) ?? [];
    if (!long) return [];
    const choices = /choices: ((?:"[^"]+"(?:, )?)+)/.exec(description)?.[1].match(/"[^"]+"/g) ?? [];
    return [
      `${long} takes ${{ '<': 'a value', '[': 'an optional value' }[bracket] ?? 'no value'}`,
      ...(short ? [`${short} is short for ${long}`] : []),
      ...choices.map((choice) => `${long} can be ${choice}`),
    ];
  });
}

function subcommandsOf(help: string) {
  if (!help.split('\n')[0].includes('[command]')) return [];
  return [...help.matchAll(/^ {2}([a-z][\w-]*)/gm)].map(([, name]) => name).filter((name) => name !== 'help');
}

test('every released command keeps its arguments and flags', async () => {
  const today: Surface = {};
  async function visit(command: string) {
    const help = String((await chaperone([...command.split(' ').slice(1), '--help'])).stdout);
    // For a command that it does not have, the program prints the help of the one above.
    if (!new RegExp(`^Usage: ${command}[ |]`).test(help)) return;
    today[command] = [...argumentsOf(help), ...flagsOf(help)];
    if (isRecording) for (const name of subcommandsOf(help)) await visit(`${command} ${name}`);
  }
  for (const command of isRecording ? ['chaperone'] : Object.keys(readSurface('commands.txt'))) await visit(command);
  expectKept('commands.txt', today);
});
