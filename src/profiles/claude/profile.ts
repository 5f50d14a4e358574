import type { Profile } from '../profile.js';

export const CLAUDE_CODE: Profile = {
  title: 'Claude Code',
  install: 'npm install -g @anthropic-ai/claude-code@latest',
  signIn: 'Run `claude` and /login, or mend ANTHROPIC_API_KEY',
};
