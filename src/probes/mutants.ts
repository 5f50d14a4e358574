// Small changes to the new lines. Each is coarse enough that a test which checks the result should notice it.
import type { SyntaxNode } from '@lezer/common';
import { oneLine } from '../core/text.js';
import { ancestorsOf, childrenOf, type Edit, isFunction, type Source } from './syntax.js';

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

/** Gives the node that is replaced and its new text, where it applies. */
type Mutator = (node: SyntaxNode, source: Source) => [replaced: SyntaxNode, text: string] | undefined;

const OPPOSITES: Record<string, string> = {
  ...{ '==': '!=', '!=': '==', '===': '!==', '!==': '===', '<': '>=', '>=': '<', '>': '<=', '<=': '>' },
  ...{ '+': '-', '-': '+', '*': '/', '/': '*', '%': '*', '//': '*', '+=': '-=', '-=': '+=', '*=': '/=', '/=': '*=' },
  ...{ true: 'false', false: 'true', True: 'False', False: 'True' },
};

const BRANCH = /^(?:IfStatement|IfExpression|ConditionalExpression|TernaryExpression)$/;
const STRING = /^(?:String|StringLiteral|FormatString|TemplateString)$/;
const CALL = /^(?:CallExpression|CallExpr|MethodInvocation|AwaitExpression)$/;
const ASSIGNMENT = /^(?:AssignmentExpression|Assignment|AssignStatement)$/;
/** Tests seldom check the wording of an error or a log, and need not. */
const MESSAGE =
  /^(?:throw|raise|assert|panic|(?:return )?(?:[\w.]*\.)?(?:console|log\w*|warn\w*|debug|print\w*|Errorf|errors|expect)\b[.(!]|(?:new )?[\w.]*(?:Error|Exception|Warning)\()/;

/** In the order of how much a survivor says. */
const MUTATORS: Mutator[] = [swapOperator, negateCondition, changeLiteral, dropStatement];

/** `mayRun` is false for a line that no test runs, whose mutants would survive for that reason alone. */
export function findUnits(source: Source, mayRun: (line: number) => boolean): Unit[] {
  const byUnit = new Map<number, Mutant[][]>();
  for (const node of source.nodes) {
    if (
      !source.newLines.has(source.lineAt(node.from)) &&
      !BRANCH.test(node.parent?.name ?? '') &&
      node.firstChild === null
    )
      continue;
    for (const [rank, mutate] of MUTATORS.entries()) {
      const mutant = toMutant(source, mutate(node, source));
      if (!mutant || !source.newLines.has(mutant.line) || !mayRun(mutant.line) || isInMessage(source, node)) continue;
      const outer = [node, ...ancestorsOf(node)];
      // A table of data is seldom tested row by row, and its rows would crowd out the logic.
      if (mutate === changeLiteral && !outer.some(isFunction)) continue;
      const unit = (outer.findLast(isFunction) ?? outer.at(-2) ?? node).from;
      const ranks = byUnit.get(unit) ?? MUTATORS.map(() => []);
      ranks[rank]?.push(mutant);
      byUnit.set(unit, ranks);
    }
  }
  return [...byUnit.values()].map((ranks) => ({ source, mutants: spreadOverLines(ranks.flat()) }));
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

function toMutant({ lineAt, textOf }: Source, found: ReturnType<Mutator>): Mutant | undefined {
  if (!found) return undefined;
  const [node, text] = found;
  const show = (code: string): string => `\`${oneLine(code, 80)}\``;
  const change = /^(?:;|pass|)$/.test(text)
    ? `${show(textOf(node))} left out`
    : `${show(textOf(node))} → ${show(text)}`;
  return { from: node.from, to: node.to, text, line: lineAt(node.from), change };
}

function isInMessage({ textOf }: Source, node: SyntaxNode): boolean {
  const outer = [node, ...ancestorsOf(node)];
  const inStatement = outer.slice(0, outer.findIndex(({ name }) => /Statement$/.test(name)) + 1);
  return inStatement.some((each) => !BRANCH.test(each.name) && MESSAGE.test(textOf(each).slice(0, 100)));
}

function swapOperator(node: SyntaxNode, { textOf, language }: Source): ReturnType<Mutator> {
  if (!/^(?:BinaryExp|BinaryExpression|AssignmentExpression|Assignment|UpdateStatement)$/.test(node.name))
    return undefined;
  const [left, operator, right] = childrenOf(node);
  const opposite = operator && OPPOSITES[textOf(operator)];
  if (!left || !operator || !right || !opposite) return undefined;
  // Only JavaScript subtracts strings, and a condition is negated as a whole.
  const joinsStrings = [left, right].some(({ name }) => STRING.test(name)) && /^[+%*]/.test(textOf(operator));
  if ((joinsStrings && language.name !== 'JavaScript') || isCondition(node, language.name)) return undefined;
  const text = textOf(node);
  return [node, text.slice(0, operator.from - node.from) + opposite + text.slice(operator.to - node.from)];
}

function negateCondition(node: SyntaxNode, { textOf, language }: Source): ReturnType<Mutator> {
  if (!isCondition(node, language.name) || node.name === 'ParenthesizedExpression') return undefined;
  return [node, language.name === 'Python' ? `not (${textOf(node)})` : `!(${textOf(node)})`];
}

function isCondition(node: SyntaxNode, language: string): boolean {
  const whole = node.parent?.name === 'ParenthesizedExpression' && node.name.length > 1 ? node.parent : node;
  const { parent, prevSibling, nextSibling } = whole;
  if (!parent || !BRANCH.test(parent.name) || /^Let|Comment$/.test(whole.name)) return false;
  if (language === 'Go') return nextSibling?.name === 'Block' && whole.name !== 'else';
  if (language !== 'Python' && /^(?:Conditional|Ternary)/.test(parent.name)) return prevSibling === null;
  return prevSibling?.name === 'if' || prevSibling?.name === 'elif';
}

function changeLiteral(node: SyntaxNode, { textOf }: Source): ReturnType<Mutator> {
  const text = textOf(node);
  if (/^Bool(?:ean|eanLiteral)?$/.test(node.name)) return [node, OPPOSITES[text] ?? text];
  if (/^(?:Number|Integer|IntegerLiteral)$/.test(node.name))
    return /^\d{1,9}$/.test(text) ? [node, String(Number(text) + 1)] : undefined;
  // Python's `__all__`, a hint of a type and the name of a module do not change what the code works out.
  const isName = ancestorsOf(node).some(
    (outer) => /^(?:TypeDef|LiteralType|ExportDeclaration)$/.test(outer.name) && outer.lastChild?.to === node.to,
  );
  if (!STRING.test(node.name) || isName || /^(?:__\w+__|require)\b/.test(textOf(node.parent?.parent ?? node)))
    return undefined;
  return /["'`]/.test(text) ? [node, text.replace(/"""|'''|["'`]/, '$&X')] : undefined;
}

/** A call or an assignment whose only purpose is its effect. */
function dropStatement(node: SyntaxNode, { language, textOf }: Source): ReturnType<Mutator> {
  const inner = /^Expr(?:ession)?Statement$/.test(node.name) ? node.firstChild : node;
  const isWhole = inner !== node || /^(?:Assignment|AssignStatement)$/.test(node.name);
  if (!inner || !isWhole || !(CALL.test(inner.name) || ASSIGNMENT.test(inner.name))) return undefined;
  if (!ancestorsOf(node).some(isFunction) || textOf(node).startsWith('super(')) return undefined;
  // Without its first assignment a Python variable does not exist, which any test notices.
  if (language.name === 'Python')
    return inner.firstChild?.name === 'VariableName' && inner === node ? undefined : [node, 'pass'];
  // Rust's last expression is the value of its block.
  if (language.name === 'Rust' && !textOf(node).endsWith(';')) return undefined;
  return [node, language.name === 'Go' ? '' : ';'];
}
