// Which agents play the story.
import type { ModelRequest } from '../../src/demo/model.js';
import type { Reply } from '../../src/demo/replies.js';
import type { StageSetup } from '../support/stage.js';
import type { Observed } from './audit.js';
import { type Story, taskOf } from './story.js';

export const CASTS = ['claude', 'codex', 'handover'] as const;
export type CastName = (typeof CASTS)[number];

interface Cast {
  setup: StageSetup;
  flags: string[];
  /** Where the agents did not have the parts that they should. */
  audit(observed: Observed): string[];
}

const NO_CREDIT: Reply = {
  error: { status: 400, type: 'invalid_request_error', message: 'Your credit balance is too low' },
};

/** The story is written only once the stage is open. */
export function castOf(name: CastName, story: () => Story): Cast {
  if (name === 'handover') return handOver(story);
  return {
    setup: { agent: name, script: [(request): Reply => story().reply(request)] },
    flags: name === 'claude' ? [] : ['--agent', name],
    audit: () => [],
  };
}

/** Claude Code's credit ends for good after its edits for the second good task, or for the only one. */
function handOver(story: () => Story): Cast {
  const cutTask = (): string => story().good.slice(0, 2).at(-1) ?? '';
  const isReview = ({ conversation }: ModelRequest): boolean => conversation.includes('You are reviewing');
  /** By task: the results that Claude Code's model refused to hear, from which the story goes on. */
  const unheard = new Map<string, string>();
  const [finished, reviewed] = [new Set<string>(), new Set<string>()];

  function ofClaudeCode(request: ModelRequest): Reply {
    if (!story().edited.has(cutTask())) return story().reply(request);
    if (!unheard.has(taskOf(request))) unheard.set(taskOf(request), request.news);
    return NO_CREDIT;
  }

  function ofCodex(request: ModelRequest): Reply {
    const id = taskOf(request);
    if (isReview(request)) {
      reviewed.add(id);
      return { text: 'REVIEW: approve' };
    }
    const news = finished.has(id) ? request.news : (unheard.get(id) ?? request.news);
    finished.add(id);
    return story().reply({ ...request, news });
  }

  return {
    setup: { script: [ofClaudeCode], codexScript: [ofCodex] },
    flags: ['--fallback-agent', 'codex', '--review-agent', 'codex'],
    audit: ({ runs }) => [
      ...(unheard.has(cutTask()) && finished.has(cutTask()) ? [] : [`Codex did not take over task ${cutTask()}.`]),
      ...story()
        .good.filter((id) => !reviewed.has(id) || runs.get(id)?.review?.verdict !== 'approve')
        .map((id) => `Codex did not review task ${id}.`),
    ],
  };
}
