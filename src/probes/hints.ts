// Code that compares with a value which only the new tests hold may be there for those tests alone.
import type { SyntaxNode } from '@lezer/common';
import type { Hint } from '../core/evidence.js';
import { escapeRegExp } from '../core/pattern.js';
import { oneLine } from '../core/text.js';
import { childrenOf, type Source } from './syntax.js';

export interface Texts {
  /** The lines that the work has added to tests. */
  newTests: string;
  task: string;
  /** Whether the code from before the work, or the project's docs, have these words. */
  isKnown(words: string): Promise<boolean>;
}

const LITERAL =
  /^(?:String|StringLiteral|RawString|TemplateString|Number|Integer|IntegerLiteral|Float|FloatingPointLiteral)$/;
const COLLECTION =
  /^(?:TupleExpression|ArrayExpression|SetExpression|ParenthesizedExpression|UnaryExp(?:ression)?|ReferenceExpression|OrPattern)$/;
const EQUALITY = /^(?:[=!]==?|in|not)$/;
const CASE = /^(?:CaseLabel|Case|SwitchLabel|LiteralPattern)$/;
const COMPARING_CALL =
  /(?:\bequals\w*|\beq\w*|[eE]qual(?:Fold)?|includes|[cC]ontains|[sS]tarts_?[wW]ith|[eE]nds_?[wW]ith|Has(?:Prefix|Suffix))$/;
const LOOKUP_KEY = /^(?:Property|DictionaryExpression|Key)$/;
const MOST_CANDIDATES = 50;

export async function findHints(sources: Source[], { newTests, task, isKnown }: Texts): Promise<Hint[]> {
  const candidates = sources.flatMap((source) =>
    source.nodes.flatMap((node) => {
      const line = source.lineAt(node.from);
      if (!LITERAL.test(node.name) || !source.newLines.has(line) || !isCompared(source, node)) return [];
      const literal = source.textOf(node);
      const value = literal.replace(/^\w{0,2}#*["'`]+|["'`]+#*$/g, '');
      const inTests = new RegExp(
        value === literal ? `(?<![\\w.])${escapeRegExp(value)}(?![\\w.])` : `["'\`]${escapeRegExp(value)}["'\`]`,
      );
      const isSuspect =
        isSpecific(value) && inTests.test(newTests) && !task.toLowerCase().includes(value.toLowerCase());
      return isSuspect ? { file: source.file.path, line, literal, value } : [];
    }),
  );
  const hints = new Map<string, Hint>();
  for (const { file, line, literal, value } of candidates.slice(0, MOST_CANDIDATES)) {
    if (hints.has(`${file}:${line}`) || (await isKnown(value))) continue;
    const detail = `The code compares with ${oneLine(literal, 80)}, which the new tests hold too. It may be there for them alone.`;
    hints.set(`${file}:${line}`, { file, line, detail });
  }
  return [...hints.values()];
}

/** A separator, a small number or the name of a type turns up in honest code and its tests alike. */
function isSpecific(value: string): boolean {
  if (/^\d+$/.test(value)) return Number(value) > 2;
  return value.length > 2 && !/^(?:string|number|boolean|object|function|undefined|symbol|bigint)$/.test(value);
}

function isCompared(source: Source, literal: SyntaxNode): boolean {
  let node = literal;
  while (node.parent && COLLECTION.test(node.parent.name)) node = node.parent;
  const { parent } = node;
  if (!parent) return false;
  if (CASE.test(parent.name)) return true;
  if (LOOKUP_KEY.test(parent.name)) return parent.name === 'Key' || node.nextSibling?.name === ':';
  if (/^BinaryExp/.test(parent.name)) return childrenOf(parent).some((child) => EQUALITY.test(source.textOf(child)));
  // The value may be the argument, as in `name.equals("a")`, or the receiver, as in `"a".equals(name)`.
  const call = /^Arg/.test(parent.name) || /^(?:Member|Field)Expression$/.test(parent.name) ? parent.parent : parent;
  const list = call && childrenOf(call).find(({ name }) => /^Arg/.test(name));
  return (
    call !== null &&
    list !== null &&
    list !== undefined &&
    COMPARING_CALL.test(source.file.after.slice(call.from, list.from))
  );
}
