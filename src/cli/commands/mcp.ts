import type { Command } from 'commander';
import { addConfigFlags, addSettingsFlags } from '../run-flags.js';
import { folderOf } from '../shared.js';

export function define(command: Command): void {
  addConfigFlags(command)
    .option('--allow-merge', 'let the caller merge a run that passed into the current branch')
    .addHelpText('after', '\nThe flags govern every run that is started here.');
  const readFlags = addSettingsFlags(command);
  command.action(
    async ({ config, configRef, allowMerge }: { config?: string; configRef?: string; allowMerge?: boolean }) => {
      const [{ settleTerms }, { serveOnStdio }] = await Promise.all([
        import('../../mcp/terms.js'),
        import('../../mcp/server.js'),
      ]);
      await serveOnStdio(
        settleTerms({ project: folderOf(command), flags: readFlags(), config, configRef, allowMerge }, process.env),
      );
    },
  );
}
