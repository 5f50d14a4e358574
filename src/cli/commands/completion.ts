import { Argument, type Command, Option } from 'commander';
import { oneLine } from '../../core/text.js';
import { candidatesFor } from '../completion/candidates.js';
import { SCRIPTS } from '../completion/scripts.js';
import { STORED } from '../completion/stored.js';
import { printLine } from '../shared.js';

const HELP = `
Add the line for your shell to its start-up file:
  ~/.bashrc                   eval "$(chaperone completion bash)"
  ~/.zshrc, after compinit    eval "$(chaperone completion zsh)"
  ~/.config/fish/config.fish  chaperone completion fish | source`;

export function define(command: Command): void {
  const shell = new Argument('<shell>', 'the shell to print a script for').choices(Object.keys(SCRIPTS));
  command
    .addArgument(shell)
    .addOption(new Option('--for', 'print the candidates for the words after --').hideHelp())
    .addHelpText('after', HELP)
    .action((name: keyof typeof SCRIPTS, { for: isQuery }: { for?: boolean }) => {
      if (!isQuery) return printLine(SCRIPTS[name]);
      // The program has loaded every command that these words name.
      for (const { value, description } of candidatesFor(command.parent ?? command, command.args.slice(1), STORED)) {
        printLine(`${value}\t${oneLine(description, 80)}`);
      }
    })
    .on('option:for', () => command.allowExcessArguments());
}
