/** npm passes its settings on to scripts, and under `npm install -g` they would make a nested install global too. */
export const localEnvironment = Object.fromEntries(
  Object.entries(process.env).filter(([name]) => !/^npm_config_(global|location|prefix|dry_run)$/i.test(name)),
);
