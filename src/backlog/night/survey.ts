// Asks git what has become of a list's earlier work, and chooses the branch on which the next night goes on.
import { plural } from '../../core/text.js';
import { findCommit } from '../../workspace/branches.js';
import { isAncestor } from '../../workspace/commits.js';
import { type GitOptions, gitText } from '../../workspace/git.js';
import { type Findings, type Whereabouts, worksOnLine } from '../schedule/inherit.js';
import type { BacklogState } from '../schedule/state.js';
import { type EarlierBranch, readEarlierBranch, retrace } from './earlier-branch.js';
import { readHistory } from './history.js';
import { type Holdings, readHoldings, type Sighting, type Sought } from './holdings.js';
import { findTip, findUpstreamTip, type Tip } from './start.js';

export interface Question extends Sought {
  start: Tip;
  /** The branch that a person named, and its tip if it exists. */
  into?: string;
  intoTip?: Tip;
}

export interface Survey {
  findings: Findings;
  /** Given if the earlier backlog's branch is taken over. */
  keptBranch?: string;
  /** The earlier backlog's branch still waits, and this backlog goes to another. */
  leavesBranch: boolean;
  warnings: string[];
}

type Place = Tip & Holdings;

export async function surveyNights(repository: GitOptions, question: Question): Promise<Survey> {
  const { into, intoTip } = question;
  const own = question.earlier && (await readEarlierBranch(repository, question.earlier));
  const earlier = own?.state;
  const branch = earlier?.started.branch;
  const read = placeReader(repository, { ...question, earlier });
  const waiting = branch && own?.tip ? (await read({ name: branch, commit: own.tip }))[0] : undefined;
  const trunk = await findTip(repository, earlier?.baseBranch);
  // To stand on the backlog's own branch is not to have merged it.
  const isOnOwn = branch !== undefined && question.start.branch === branch;
  const start = (isOnOwn && trunk) || question.start;
  const [local, upstream] = await read(start, await findUpstreamTip(repository, start));
  const trunks = [local ?? [], upstream ?? [], await read(trunk, await findUpstreamTip(repository, trunk))]
    .flat()
    .filter((place) => place.branch === undefined || place.branch !== branch);
  const remembered: Place[] = [];
  for (const name of new Set(earlier?.tasks.flat().flatMap(({ held }) => held?.branch ?? [])))
    if (name !== branch) remembered.push(...(await read(await findTip(repository, name))));
  const others = [...trunks, ...remembered];
  const waits = waiting !== undefined && hasMore(waiting, others);

  if (own && waiting && (into === undefined ? waits : into === branch)) {
    const { base, line } = await shapeOf(repository, own, waiting, trunks);
    const findings = await gather(repository, own.state, { target: waiting, others, line });
    return {
      findings: { ...findings, base, baseBranch: own.state.baseBranch, line },
      keptBranch: branch,
      leavesBranch: false,
      warnings: warnOfKept(own, start),
    };
  }

  const isBehind = !intoTip && local && upstream && (await lacksMergeOf(repository, local, upstream));
  const [target] = await read(intoTip ?? (isBehind ? upstream : start));
  const elsewhere = [...others, ...(waiting && waits ? [waiting] : [])];
  const findings = await gather(repository, earlier, { target: target as Place, others: elsewhere, line: [] });
  return {
    findings: { ...findings, base: (target as Place).commit, baseBranch: start.branch, line: [] },
    leavesBranch: waits,
    warnings: [
      ...(isBehind
        ? [`${upstream.name} has tasks of this list that ${start.name} lacks, so the branch starts there.`]
        : []),
      ...(start === question.start ? [] : [`${branch} no longer waits, so the new branch starts from ${start.name}.`]),
      ...warnOfVanished(own, findings),
    ],
  };
}

/** Several names often lead to one commit, which is read once. */
function placeReader(repository: GitOptions, sought: Sought): (...tips: (Tip | undefined)[]) => Promise<Place[]> {
  const known = new Map<string, Holdings>();
  return async (...tips) => {
    const places: Place[] = [];
    for (const { name, commit, branch } of tips.flatMap((tip) => tip ?? [])) {
      const holdings = known.get(commit) ?? (await readHoldings(repository, commit, sought));
      known.set(commit, holdings);
      places.push({ name, commit, branch, ...holdings });
    }
    return places;
  };
}

/** Whether it has work that has never reached any of the others. */
function hasMore(place: Place, others: Place[]): boolean {
  return (['ofEarlier', 'named'] as const).some((kind) =>
    [...place[kind]].some(([id, { isReverted }]) => !isReverted && !others.some((other) => other[kind].has(id))),
  );
}

async function lacksMergeOf(repository: GitOptions, local: Place, upstream: Place): Promise<boolean> {
  return hasMore(upstream, [local]) && (await isAncestor(repository, local.commit, upstream.commit));
}

async function shapeOf(
  repository: GitOptions,
  { state, isRewritten }: EarlierBranch,
  { commit: tip, history }: Place,
  trunks: Place[],
): Promise<Pick<Findings, 'base' | 'line'>> {
  if (!isRewritten) return { base: state.base, line: worksOnLine(state) };
  const commits = trunks.map(({ commit }) => commit);
  return retrace(repository, state, { tip, history, trunks: commits.length > 0 ? commits : [tip] });
}

type Gathered = Omit<Findings, 'base' | 'baseBranch' | 'line'>;

/** `target` is where the new tasks start. The first place that has seen a task's work says whether it still stands. */
async function gather(
  repository: GitOptions,
  earlier: BacklogState | undefined,
  { target, others, line }: { target: Place; others: Place[]; line: Findings['line'] },
): Promise<Gathered> {
  const places = [target, ...others];
  function locate(look: (place: Place) => Sighting | undefined): Whereabouts | undefined {
    const first = places.map(look).find(Boolean);
    if (!first || first.isReverted) return undefined;
    // The backlog's own branch may be deleted some day, so any other is the better one to remember.
    const place = others.find((other) => look(other)?.isReverted === false) ?? target;
    const { runId, commit, isNamed } = look(place) ?? first;
    return { runId, commit, isNamed, branch: place.name, isAbsent: look(target) === undefined };
  }

  const onLine = new Set(line.map(({ task }) => task));
  const [found, reverted] = [new Map<string, Whereabouts>(), new Set<string>()];
  for (const id of new Set(places.flatMap(({ ofEarlier }) => [...ofEarlier.keys()]))) {
    const where = locate(({ ofEarlier }) => ofEarlier.get(id));
    if (!where) reverted.add(id);
    else if (!onLine.has(id)) found.set(id, where);
  }
  const keys = new Map(places.flatMap(({ named }) => [...named].map(([runId, { key }]) => [runId, key] as const)));
  const passedOver = await findPassedOver(repository, earlier, keys);
  const named = [...keys].flatMap(([runId, key]) => {
    const where = locate(({ named }) => named.get(runId));
    return where && !passedOver.has(runId) ? [{ ...where, key }] : [];
  });
  return { earlier, found, reverted, named, collected: await findCollected(repository, earlier) };
}

/** The runs that the earlier backlog had in its base, and whose task it took up all the same, as with `--again`. */
async function findPassedOver(
  repository: GitOptions,
  earlier: BacklogState | undefined,
  keysByRun: Map<string, string>,
): Promise<Set<string>> {
  const takenUp = new Set(earlier?.tasks.flat().flatMap(({ task }) => (task.done ? [] : task.key)));
  const runs = [...keysByRun].flatMap(([runId, key]) => (takenUp.has(key) ? runId : []));
  const base = earlier && runs.length > 0 && (await findCommit(repository, earlier.started.baseCommit));
  const had = base ? (await readHistory(repository, base)).runs : undefined;
  return new Set(runs.filter((runId) => had?.has(runId)));
}

async function findCollected(repository: GitOptions, earlier: BacklogState | undefined): Promise<Set<string>> {
  const kept = earlier?.tasks.flat().filter(({ merged, accepted }) => accepted && !merged) ?? [];
  if (kept.length === 0) return new Set();
  const input = kept.map(({ accepted }) => `${accepted?.commits.at(-1)}\n`).join('');
  const types = (await gitText(['cat-file', '--batch-check=%(objecttype)'], { ...repository, input })).split('\n');
  return new Set(kept.filter((_, at) => types[at] !== 'commit').map(({ task }) => task.id));
}

function warnOfKept({ state: { started, baseBranch }, isRewritten }: EarlierBranch, start: Tip): string[] {
  const isElsewhere = baseBranch !== undefined && start.name !== baseBranch && start.name !== started.branch;
  const elsewhere = `${started.branch} still waits, so new tasks join it. It comes from ${baseBranch}, and not from ${start.name}. --into names another branch.`;
  const rewritten = `Someone has rewritten ${started.branch}. It is taken as it is now, and those commits were not checked.`;
  return [...(isElsewhere ? [elsewhere] : []), ...(isRewritten ? [rewritten] : [])];
}

function warnOfVanished(own: EarlierBranch | undefined, { found, reverted }: Gathered): string[] {
  const works = own ? worksOnLine(own.state) : [];
  const count = works.filter(({ task, runId }) => runId !== '' && !found.has(task) && !reverted.has(task)).length;
  const what = `the work of ${plural(count, 'task')} that it had was found nowhere else, and does not count as done`;
  return own && count > 0 ? [`${own.state.started.branch} is ${own.tip ? 'rewritten' : 'gone'}, and ${what}.`] : [];
}
