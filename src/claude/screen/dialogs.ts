import { type Focus, identityOf } from './focus.js';

export interface KnownDialog {
  name: string;
  shows: RegExp;
  /** The label to choose, or Esc. */
  answer: RegExp | 'escape';
  /** A person at the terminal answers it themselves. */
  personal?: boolean;
}

/** A new dialog is a row here and a screen in the test fixtures. No row may choose anything paid or lasting unasked. */
const KNOWN_DIALOGS: KnownDialog[] = [
  {
    name: 'folder trust',
    // In a worktree or a subfolder it names the repository. A Yes that would cover more, such as the home, is not ours.
    shows: /trust (this|the files in this) (folder|repository)|one you trust/i,
    answer: /^Yes(, (I trust this (folder|repository)|proceed|continue))?$/,
  },
  // The key is in the environment only when it is meant to pay.
  { name: 'API key', shows: /Do you want to use this API key\?/, answer: /^Yes$/ },
  { name: 'MCP server', shows: /New MCP server found/, answer: /^Continue without/ },
  { name: 'MCP servers', shows: /\d+ new MCP servers found/, answer: 'escape' },
  { name: 'external imports', shows: /Allow external CLAUDE\.md file imports\?/, answer: /^No\b/, personal: true },
  { name: 'settings warning', shows: /^\s*Settings Warning$/m, answer: /^Continue$/, personal: true },
  { name: 'resume from summary', shows: /Resume from summary/, answer: /^Resume from summary/, personal: true },
  {
    name: 'usage limit',
    // A plan that is billed by usage has no reset to wait for, and offers a plain Stop.
    shows: /Stop and wait for limit to reset|^\s*What do you want to do\?$/m,
    answer: /^Stop($| and wait)/,
    personal: true,
  },
  // On Bedrock and Vertex. A Yes would change the model in the user's settings.
  { name: 'newer model', shows: /^\s*Newer \w+ model available$/m, answer: /^No$/, personal: true },
];

export function findKnownDialog(focus: Focus): KnownDialog | undefined {
  const text = identityOf(focus);
  return KNOWN_DIALOGS.find(
    ({ shows, answer }) =>
      shows.test(text) &&
      (answer === 'escape' || (focus.kind === 'menu' && focus.options.some((label) => answer.test(label)))),
  );
}

/** What a person can do about a dialog that Chaperone will not answer. */
export function cureFor(focus: Focus): string {
  return /Settings Error/.test(identityOf(focus))
    ? 'Claude Code found a broken settings file, and would go on without its rules. Mend the file, then resume.'
    : 'Claude Code shows a dialog that Chaperone does not know, so no key was pressed. Run `claude` in the project, answer it, then resume.';
}
