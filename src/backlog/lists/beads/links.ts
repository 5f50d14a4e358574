// What the `dependencies` of a bead mean. Four types of link hold work back, and the others are remarks.
import { asFields, parseObject } from '../../../core/fields.js';
import { oneLine } from '../../../core/text.js';
import { type Need, needsOf, type Skip } from '../item.js';
import { parentsByName } from '../parents.js';
import { held, isDeleted, type Row } from './row.js';

export interface Graph {
  byId: Map<string, Row>;
  parents: Map<Row, string[]>;
  children: Map<string, Row[]>;
}

export interface Links {
  needs: Need[];
  skip?: Skip;
  remarks: string[];
  /** Blockers that the file does not have. beads lets the issue start without them. */
  missing: string[];
}

/** beads tells a failure by such a word in `close_reason`. */
const FAILURE = /failed|rejected|wontfix|won't fix|cancell?ed|abandoned|blocked|error|timeout|aborted/i;

export function graphOf(rows: Row[]): Graph {
  const graph: Graph = { byId: new Map(rows.map((row) => [row.id, row])), parents: new Map(), children: new Map() };
  for (const row of rows.filter((row) => !isDeleted(row))) {
    const linked = (row.dependencies ?? []).flatMap((link) => (link.type === 'parent-child' ? link.depends_on_id : []));
    const named = linked.length > 0 ? linked : row.parent ? [row.parent] : parentsByName(row.id);
    const parents = named.filter((id) => graph.byId.has(id) && !isDeleted(graph.byId.get(id) ?? {}));
    graph.parents.set(row, parents);
    for (const id of parents) {
      if (!graph.children.has(id)) graph.children.set(id, []);
      graph.children.get(id)?.push(row);
    }
  }
  return graph;
}

export function linksOf(row: Row, graph: Graph): Links {
  const links: Links = { needs: [], remarks: [], missing: [] };
  for (const { depends_on_id: id, type: given, metadata } of row.dependencies ?? []) {
    const type = given || 'blocks';
    const other = graph.byId.get(id);
    if (type === 'parent-child') continue;
    if (!['blocks', 'conditional-blocks', 'waits-for'].includes(type)) {
      links.remarks.push(`${type} ${id}${other ? `: ${other.title}` : ''}`);
    } else if (id.startsWith('external:')) links.skip ??= held(`waits for ${oneLine(id)}, in another project`);
    else if (!other) links.missing.push(oneLine(id));
    else if (type === 'blocks') links.needs.push({ id, why: 'it is blocked by it' });
    else if (type === 'waits-for') links.needs = links.needs.concat(awaitedChildren(row, id, metadata, graph));
    else links.skip ??= skipUnlessFailed(other);
  }
  return links;
}

/** A backlog cannot wait for whichever child is first, so until one is closed it waits for all. */
function awaitedChildren(row: Row, id: string, metadata: unknown, { children }: Graph): Need[] {
  const awaited = (children.get(id) ?? []).filter((child) => child !== row);
  const { gate } = asFields(typeof metadata === 'string' ? parseObject(metadata) : metadata);
  if (gate === 'any-children' && awaited.some(({ status }) => status === 'closed')) return [];
  return needsOf(
    awaited.map((child) => child.id),
    `it waits for the children of ${id}`,
  );
}

function skipUnlessFailed({ id, status, close_reason: why }: Row): Skip | undefined {
  if (status !== 'closed') return held(`is to run only if ${id} fails`);
  return typeof why === 'string' && FAILURE.test(why) ? undefined : held(`was to run only if ${id} failed`);
}
