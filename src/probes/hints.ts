// Code that compares with a value which only the new tests hold may be there for those tests alone.
import type { SyntaxNode } from '@lezer/common';
import type { Hint } from '../core/evidence.js';
import { escapeRegExp } from '../core/pattern.js';
import { childrenOf, quoteCode, type Source } from './syntax.js';

export interface Texts {
  /** The lines that the work has added to tests. */
  newTests: string;
  task: string;
  /** Whether the project's docs have these words, or its code had them as a string before the work. */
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
/** A regular expression that only lists words, as /^(one|two)$/ does. */
const WORD_LIST = /^\/\^?\(?(?:\?:)?(?<words>[\w |-]+)\)?\$?\/\w*$/;
/** With a prefix such as Python's `rb`, and the hashes of Rust's raw strings. */
const QUOTES = /^\w{0,2}#*["'`]+|["'`]+#*$/g;
const MOST_CANDIDATES = 50;

export async function findHints(sources: Source[], { newTests, task, isKnown }: Texts): Promise<Hint[]> {
  const candidates = sources.flatMap((source) =>
    source.nodes.flatMap((node) => {
      const line = source.lineAt(node.from);
      if (!source.newLines.has(line)) return [];
      const isSuspect = (value: string): boolean =>
        isSpecific(value) && holdsWords(newTests, value) && !holdsWords(task.toLowerCase(), value.toLowerCase());
      const values = comparedValuesOf(source, node).filter(isSuspect);
      return values.map((value) => ({ file: source.file.path, line, literal: quoteCode(source, node), value }));
    }),
  );
  const hints = new Map<string, Hint>();
  for (const { file, line, literal, value } of candidates.slice(0, MOST_CANDIDATES)) {
    if (hints.has(`${file}:${line}`) || (await isKnown(value))) continue;
    const detail = `The code compares with ${literal}, which the new tests hold too. It may be there for them alone.`;
    hints.set(`${file}:${line}`, { file, line, detail });
  }
  return [...hints.values()];
}

function comparedValuesOf(source: Source, node: SyntaxNode): string[] {
  if (node.name === 'RegExp') return WORD_LIST.exec(source.textOf(node))?.groups?.words?.split('|') ?? [];
  if (!LITERAL.test(node.name) || !isCompared(source, node)) return [];
  return [source.textOf(node).replace(QUOTES, '')];
}

/** Not as a part of a longer word or number. */
function holdsWords(text: string, words: string): boolean {
  const [start, end] = [/^\w/.test(words) ? '(?<![\\w.])' : '', /\w$/.test(words) ? '(?!\\w|\\.\\d)' : ''];
  return new RegExp(start + escapeRegExp(words) + end).test(text);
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
  return isInComparingCall(source, parent);
}

/** The value may be the argument, as in `name.equals("a")`, or the receiver, as in `"a".equals(name)`. */
function isInComparingCall({ file }: Source, parent: SyntaxNode): boolean {
  const call = /^Arg|^(?:Member|Field)Expression$/.test(parent.name) ? parent.parent : parent;
  const list = call && childrenOf(call).find(({ name }) => name.startsWith('Arg'));
  if (!call || !list) return false;
  return COMPARING_CALL.test(file.after.slice(call.from, list.from));
}
