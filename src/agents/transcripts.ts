// The transcripts that `policy replay` can read. Any agent's runs can be replayed from their journals.

export { readTranscriptCalls } from '../claude/transcript-calls.js';

export const TRANSCRIPT = 'a Claude Code transcript';
