// Every call of the user's `gh`. Each names its repository and its branches, so that gh never asks, forks or pushes.
import { UsageError } from '../core/errors.js';
import { asAmount, asFields, asList, asText, parseObject } from '../core/fields.js';
import type { ProgramResult } from '../process/program.js';
import { findHosted, GITHUB, type Hosted } from './address.js';
import { type Place, quoteFailure, runAsUser } from './remote-git.js';
import type { Remotes } from './remotes.js';

/** gh's exit code when it is signed in nowhere. */
const NOT_SIGNED_IN = 4;

/** Colour or a forced terminal would spoil its JSON, and its debug output would hide its errors. */
const PLAIN = {
  GH_PROMPT_DISABLED: '1',
  GH_NO_UPDATE_NOTIFIER: '1',
  NO_COLOR: '1',
  CLICOLOR_FORCE: undefined,
  GH_FORCE_TTY: undefined,
  GH_DEBUG: undefined,
  DEBUG: undefined,
};

const FIELDS = 'number,url,state,isDraft,title,body,baseRefName,headRefOid,headRepositoryOwner,isCrossRepository';

export interface Pull {
  number: number;
  url: string;
  /** `OPEN`, `CLOSED` or `MERGED`. */
  state: string;
  isDraft: boolean;
  title: string;
  body: string;
  base: string;
  commit: string;
}

export interface PullFields {
  title: string;
  body: string;
  base: string;
}

export interface GitHub {
  /** The branch's pull requests, newest first. */
  pulls: Pull[];
  /** Gives its address. */
  create(fields: PullFields, isDraft: boolean): Promise<string>;
  edit(pull: Pull, fields: Partial<PullFields>): Promise<void>;
  makeDraft(pull: Pull): Promise<void>;
}

export interface ByHand {
  /** Why Chaperone cannot open the pull request. */
  why: string;
  pageFor(base: string): string | null;
}

/** Only reads, so that a gh that does not work is known before anything is pushed. */
export async function openGitHub(remotes: Remotes, branch: string, place: Place): Promise<GitHub | ByHand> {
  const [head, base] = [await findHosted(remotes.head, place), await findHosted(remotes.base, place)];
  if (!head || !base || head.host !== base.host) {
    return { why: `The remote ${(head ? remotes.base : remotes.head).name} is not on GitHub.`, pageFor: () => null };
  }
  const { host } = base;
  const isOwn = (owner: string | undefined): boolean => owner?.toLowerCase() === head.owner.toLowerCase();
  if (isOwn(base.owner) && head.name.toLowerCase() !== base.name.toLowerCase()) {
    // gh names a fork by its owner alone, and so would take a branch of the base repository.
    return { why: '`gh` cannot open a pull request between two repositories of one owner.', pageFor: () => null };
  }
  const label = isOwn(base.owner) ? branch : `${head.owner}:${branch}`;
  const byHand = (why: string): ByHand => ({
    why,
    pageFor: (into) => (host === GITHUB ? comparePage(base, into, label) : null),
  });
  const repo = `--repo=${host}/${base.owner}/${base.name}`;
  const gh = (args: string[], input?: string): Promise<ProgramResult> =>
    runAsUser('gh', args, place, { input, env: PLAIN });

  // gh would send an enterprise token to any host that it is given, so it is first asked whether it knows this one.
  if (host !== GITHUB && (await gh(['auth', 'status', `--hostname=${host}`])).failure) {
    return byHand(`${host} is no GitHub that \`gh\` is signed in to.`);
  }
  const listed = await gh(['pr', 'list', repo, `--head=${branch}`, '--state=all', '--limit=100', `--json=${FIELDS}`]);
  if (listed.failure?.code === 'ENOENT') return byHand('`gh` is not installed: see https://cli.github.com.');
  if (listed.failure?.exitCode === NOT_SIGNED_IN) return byHand('`gh` is not signed in: run `gh auth login`.');
  const { pulls } = parseObject(`{"pulls":${listed.stdout}}`) ?? {};
  if (listed.failure || !Array.isArray(pulls)) {
    throw new UsageError(
      `gh cannot list the pull requests of ${base.owner}/${base.name}, so nothing was pushed:\n${quoteFailure(listed, place.host.env)}\nSee \`gh auth status\`, and try again.`,
    );
  }

  async function change(what: string, args: string[], input?: string): Promise<string> {
    const result = await gh(args, input);
    if (!result.failure) return result.stdout.toString().trim();
    throw new UsageError(
      `${branch} is pushed, but gh could not ${what}:\n${quoteFailure(result, place.host.env)}\nMend that, and run this command again.`,
    );
  }
  // `--head` also finds branches of that name in other people's forks. A remote's address may still name a former owner.
  const isOfBranch = (pull: unknown): boolean => {
    const { isCrossRepository, headRepositoryOwner } = asFields(pull);
    return isOwn(base.owner) ? isCrossRepository !== true : isOwn(asText(asFields(headRepositoryOwner).login));
  };
  return {
    pulls: asList(pulls).filter(isOfBranch).map(readPull),
    create({ title, body, base: into }, isDraft): Promise<string> {
      const fields = [`--head=${label}`, `--base=${into}`, `--title=${title}`, '--body-file=-'];
      return change('open the pull request', ['pr', 'create', repo, ...fields, ...(isDraft ? ['--draft'] : [])], body);
    },
    async edit({ number, url }, fields): Promise<void> {
      // Before gh 2.82.1, `gh pr edit` asks for classic projects, which GitHub now refuses.
      const path = `repos/${url.split('/').slice(3, 5).join('/')}/pulls/${number}`;
      const args = ['api', `--hostname=${host}`, '--method=PATCH', path, '--input=-'];
      await change(`update ${url}`, args, JSON.stringify(fields));
    },
    async makeDraft({ number, url }): Promise<void> {
      await change(`make a draft of ${url}`, ['pr', 'ready', String(number), repo, '--undo']);
    },
  };
}

function readPull(listed: unknown): Pull {
  const fields = asFields(listed);
  const text = (name: string): string => asText(fields[name]) ?? '';
  return {
    number: asAmount(fields.number) ?? 0,
    url: text('url'),
    state: text('state'),
    isDraft: fields.isDraft === true,
    title: text('title'),
    body: text('body'),
    base: text('baseRefName'),
    commit: text('headRefOid'),
  };
}

function comparePage({ host, owner, name }: Hosted, base: string, head: string): string {
  return `https://${host}/${owner}/${name}/compare/${encodeURIComponent(base)}...${encodeURIComponent(head)}?expand=1`;
}
