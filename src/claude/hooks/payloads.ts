import type { Call } from '../../core/call.js';
import type { Observation } from '../../core/events.js';
import { asFields, asList, asText, type Fields } from '../../core/fields.js';
import { clip } from '../../core/text.js';

export function callOf(fields: Fields): Call {
  return { tool: asText(fields.tool_name) ?? '', input: asFields(fields.tool_input), cwd: asText(fields.cwd) };
}

export function stopOf(payload: Fields): Omit<Extract<Observation, { type: 'stop' }>, 'request'> {
  return {
    type: 'stop',
    message: asText(payload.last_assistant_message) ?? null,
    background: asList(payload.background_tasks)
      .map(asFields)
      .filter(({ status }) => !['completed', 'failed', 'killed'].includes(String(status)))
      .map((task) => ({ id: String(task.id), description: clip(asText(task.description) ?? '', 200) })),
    scheduled: asList(payload.session_crons)
      .map(asFields)
      .map(({ id, prompt }) => ({ id: String(id), prompt: clip(asText(prompt) ?? '', 200) })),
  };
}
