// Chooses the mutants of a file's new lines, and groups them by the function that they are in.
import type { SyntaxNode } from '@lezer/common';
import { BRANCH, isEmptyStatement, MUTATORS } from './mutators.js';
import { ancestorsOf, type Edit, isFunction, quoteCode, type Source } from './syntax.js';

export interface Mutant extends Edit {
  line: number;
  /** As in "`a + b` → `a - b`". */
  change: string;
}

/** The new lines of one function, or of one statement outside any. */
export interface Unit {
  source: Source;
  /** The most telling come first. */
  mutants: Mutant[];
}

/** Tests seldom check the wording of an error or a log, and need not. */
const MESSAGES = [
  /^(?:throw|raise|panic|assert(?:[A-Z_]\w*)?)\b/,
  /^(?:new )?[\w.]*(?:Error|Exception|Warning)\(/,
  /^(?:return )?(?:[\w.]*\.)?(?:console|log(?:f|ger|ging|[A-Z_]\w*)?|warn\w*|debug|print\w*|Errorf|errors|expect)[.(!]/,
];
const MESSAGE_START_LENGTH = 100;

/** `mayRun` is false for a line that no test runs, whose mutants would survive for that reason alone. */
export function findUnits(source: Source, mayRun: (line: number) => boolean): Unit[] {
  const byUnit = new Map<number, Mutant[][]>();
  for (const node of source.nodes) {
    const line = source.lineAt(node.from);
    if (!source.newLines.has(line) || !mayRun(line)) continue;
    for (const [rank, mutate] of MUTATORS.entries()) {
      const text = mutate(node, source);
      if (text === undefined || isInMessage(source, node)) continue;
      const unit = unitOf(node).from;
      const byRank = byUnit.get(unit) ?? MUTATORS.map(() => []);
      byRank[rank]?.push({ from: node.from, to: node.to, text, line, change: describeChange(source, node, text) });
      byUnit.set(unit, byRank);
    }
  }
  return [...byUnit.values()].map((byRank) => ({ source, mutants: spreadOverLines(byRank.flat()) }));
}

/** The outermost function around the node, or else its statement at the top of the file. */
function unitOf(node: SyntaxNode): SyntaxNode {
  const outwards = [node, ...ancestorsOf(node)];
  return outwards.findLast(isFunction) ?? outwards.at(-2) ?? node;
}

/** Every line gets its first mutant before any gets its second. */
function spreadOverLines(mutants: Mutant[]): Mutant[] {
  const counts = new Map<number, number>();
  const turns = mutants.map((mutant) => {
    const turn = counts.get(mutant.line) ?? 0;
    counts.set(mutant.line, turn + 1);
    return { mutant, turn };
  });
  return turns.sort((a, b) => a.turn - b.turn).map(({ mutant }) => mutant);
}

function describeChange(source: Source, node: SyntaxNode, text: string): string {
  const original = `\`${quoteCode(source, node)}\``;
  return isEmptyStatement(text) ? `${original} left out` : `${original} → \`${quoteCode(source, node, text)}\``;
}

function isInMessage({ textOf }: Source, node: SyntaxNode): boolean {
  const outwards = [node, ...ancestorsOf(node)];
  const inStatement = outwards.slice(0, outwards.findIndex(({ name }) => name.endsWith('Statement')) + 1);
  return inStatement
    .filter(({ name }) => !BRANCH.test(name))
    .some((each) => MESSAGES.some((message) => message.test(textOf(each).slice(0, MESSAGE_START_LENGTH))));
}
