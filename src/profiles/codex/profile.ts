import type { Profile } from '../profile.js';

export const CODEX: Profile = {
  title: 'Codex',
  install: 'npm install -g @openai/codex@latest',
  signIn: 'Run `codex login`',
};
