/** One use of a tool, as the agent asked for it. */
export interface Call {
  /** The tool's name, such as `Bash`, `Edit` or `mcp__github__get_issue`. */
  tool: string;
  input: Record<string, unknown>;
  /** The folder that the call starts in. Left out, it is the project's root. */
  cwd?: string;
}

const SUBJECT_FIELDS = [
  'command',
  'file_path',
  'notebook_path',
  'files',
  'url',
  'pattern',
  'query',
  'skill',
  'description',
];

/** Puts the folder before a call's description, unless it is the workspace itself. */
export function inFolder(description: string, folder: string | undefined): string {
  return folder === undefined || folder === '.' ? description : `in ${folder}/: ${description}`;
}

/** The call as a person would name it: a shell command as it is, any other tool with its subject. */
export function describeCall({ tool, input }: Call): string {
  const subject = SUBJECT_FIELDS.map((field) => input[field]).find((value) => typeof value === 'string');
  if (subject === undefined) return tool;
  return tool === 'Bash' ? subject : `${tool} ${subject}`;
}
