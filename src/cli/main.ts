#!/usr/bin/env node
// `run` has a bundle of its own. From the chunks that all commands share, it would load over a hundred files before
// the agent could start.
if (process.argv[2] === 'run') {
  await import('./run-only.js');
} else {
  const [{ startProgram }, { COMMANDS }] = await Promise.all([import('./program.js'), import('./commands.js')]);
  startProgram(COMMANDS);
}

export {};
