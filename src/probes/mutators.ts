// The kinds of mutant. Each is coarse enough that a test which checks the result should notice it.
import type { SyntaxNode } from '@lezer/common';
import { ancestorsOf, childrenOf, isFunction, type Source } from './syntax.js';

/** Gives the text that replaces the node, or undefined where it does not apply. */
type Mutator = (node: SyntaxNode, source: Source) => string | undefined;

/** In the order of how much a survivor says. */
export const MUTATORS: Mutator[] = [swapOperator, negateCondition, changeLiteral, dropStatement];

const COMPARISONS = { '==': '!=', '!=': '==', '===': '!==', '!==': '===', '<': '>=', '>=': '<', '>': '<=', '<=': '>' };
const ARITHMETIC = { '+': '-', '-': '+', '*': '/', '/': '*', '%': '*', '//': '*' };
const UPDATES = { '+=': '-=', '-=': '+=', '*=': '/=', '/=': '*=' };
const OPERATORS = new Map(Object.entries({ ...COMPARISONS, ...ARITHMETIC, ...UPDATES }));
const BOOLEANS = new Map(Object.entries({ true: 'false', false: 'true', True: 'False', False: 'True' }));
const EMPTY_STATEMENTS: Record<string, string> = { Python: 'pass', Go: '' };

export const BRANCH = /^(?:IfStatement|IfExpression|ConditionalExpression|TernaryExpression)$/;
const OPERATION = /^(?:BinaryExp|BinaryExpression|AssignmentExpression|Assignment|UpdateStatement)$/;
const BOOLEAN = /^Bool(?:ean|eanLiteral)?$/;
const INTEGER = /^(?:Number|Integer|IntegerLiteral)$/;
const STRING = /^(?:String|StringLiteral|FormatString|TemplateString)$/;
const OPENING_QUOTE = /"""|'''|["'`]/;
const CALL = /^(?:CallExpression|CallExpr|MethodInvocation|AwaitExpression)$/;
const ASSIGNMENT_STATEMENT = /^(?:Assignment|AssignStatement)$/;
const EXPRESSION_STATEMENT = /^Expr(?:ession)?Statement$/;

export function isEmptyStatement(text: string): boolean {
  return text === ';' || Object.values(EMPTY_STATEMENTS).includes(text);
}

function swapOperator(node: SyntaxNode, { textOf, language }: Source): string | undefined {
  // A condition is negated as a whole.
  if (!OPERATION.test(node.name) || isCondition(node, language.name)) return undefined;
  const [left, operator, right] = childrenOf(node);
  const opposite = operator && OPERATORS.get(textOf(operator));
  if (!left || !operator || !right || !opposite) return undefined;
  // Only JavaScript subtracts strings.
  const joinsStrings = [left, right].some(({ name }) => STRING.test(name)) && /^[+%*]/.test(textOf(operator));
  if (joinsStrings && language.name !== 'JavaScript') return undefined;
  const text = textOf(node);
  return text.slice(0, operator.from - node.from) + opposite + text.slice(operator.to - node.from);
}

function negateCondition(node: SyntaxNode, { textOf, language }: Source): string | undefined {
  if (!isCondition(node, language.name) || node.name === 'ParenthesizedExpression') return undefined;
  return language.name === 'Python' ? `not (${textOf(node)})` : `!(${textOf(node)})`;
}

function isCondition(node: SyntaxNode, language: string): boolean {
  const isBracket = node.name === '(' || node.name === ')';
  const whole = node.parent?.name === 'ParenthesizedExpression' && !isBracket ? node.parent : node;
  const { parent, prevSibling, nextSibling } = whole;
  // Rust's `if let` matches a pattern, which cannot be negated.
  if (!parent || !BRANCH.test(parent.name) || /^Let|Comment$/.test(whole.name)) return false;
  // In Go, a statement may stand between `if` and the condition.
  if (language === 'Go') return nextSibling?.name === 'Block' && whole.name !== 'else';
  if (language !== 'Python' && /^(?:Conditional|Ternary)/.test(parent.name)) return prevSibling === null;
  return prevSibling?.name === 'if' || prevSibling?.name === 'elif';
}

function changeLiteral(node: SyntaxNode, source: Source): string | undefined {
  const changed = otherValueOf(node, source);
  // A table of data is seldom tested row by row, and its rows would crowd out the logic.
  return changed !== undefined && ancestorsOf(node).some(isFunction) ? changed : undefined;
}

function otherValueOf(node: SyntaxNode, source: Source): string | undefined {
  const text = source.textOf(node);
  // Go's parser is given some booleans as variables.
  const mayBeBoolean = BOOLEAN.test(node.name) || (source.language.name === 'Go' && node.name === 'VariableName');
  if (mayBeBoolean) return BOOLEANS.get(text);
  if (INTEGER.test(node.name)) return /^\d{1,9}$/.test(text) ? String(Number(text) + 1) : undefined;
  const isValue = STRING.test(node.name) && OPENING_QUOTE.test(text) && !isName(node, source);
  return isValue ? text.replace(OPENING_QUOTE, '$&X') : undefined;
}

/** A string that names a type, a module or a member of Python's `__all__` is no part of what the code works out. */
function isName(string: SyntaxNode, { textOf }: Source): boolean {
  const endsTypeOrExport = ancestorsOf(string).some(
    ({ name, lastChild }) => /^(?:TypeDef|LiteralType|ExportDeclaration)$/.test(name) && lastChild?.to === string.to,
  );
  return endsTypeOrExport || /^(?:__\w+__|require)\b/.test(textOf(string.parent?.parent ?? string));
}

function dropStatement(node: SyntaxNode, { language, textOf }: Source): string | undefined {
  if (!isOnlyForEffect(node) || !ancestorsOf(node).some(isFunction)) return undefined;
  // Any test notices a parent that was not constructed, or a Python variable that does not exist.
  const definesVariable = node.name === 'AssignStatement' && node.firstChild?.name === 'VariableName';
  if (definesVariable || textOf(node).startsWith('super(')) return undefined;
  // Rust's last expression is the value of its block.
  if (language.name === 'Rust' && !textOf(node).endsWith(';')) return undefined;
  return EMPTY_STATEMENTS[language.name] ?? ';';
}

function isOnlyForEffect({ name, firstChild }: SyntaxNode): boolean {
  if (!EXPRESSION_STATEMENT.test(name)) return ASSIGNMENT_STATEMENT.test(name);
  return firstChild !== null && (CALL.test(firstChild.name) || firstChild.name.startsWith('Assign'));
}
