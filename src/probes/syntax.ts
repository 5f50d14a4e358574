// A changed source file as a tree. The five grammars name like things alike, so one set of names serves them all.
import type { SyntaxNode } from '@lezer/common';
import { lineFinder } from '../core/line-finder.js';
import { MASKED, type Mask } from '../core/mask.js';
import { oneLine } from '../core/text.js';
import type { ChangedFile } from './changes.js';
import type { Language } from './languages.js';

export interface Source {
  file: ChangedFile;
  language: Language;
  /** Every node outside the file's own tests, in the order of the text. */
  nodes: SyntaxNode[];
  /** The new lines that hold code, by their number from 1. */
  newLines: Set<number>;
  /** The lines that hold a secret, or a part of one. */
  secretLines: Set<number>;
  lineAt(offset: number): number;
  textOf(node: SyntaxNode): string;
}

const FUNCTION =
  /^(?:Function(?:Declaration|Expression|Definition|Decl|Literal|Item)|ArrowFunction|Method(?:Declaration|Decl)|ConstructorDeclaration|LambdaExpression|ClosureExpression)$/;
const RUST_TESTS = /^#\[(?:cfg\((?:all\()?test\b|(?:\w+::)?test\b|bench\b)/;
/** They hold no code that runs. */
const INERT =
  /Comment$|^(?:ImportDecl(?:aration)?|ImportStatement|UseDeclaration|Package\w+|TypeAliasDeclaration|InterfaceDeclaration|TypeAnnotation|AmbientDeclaration|Attribute|Annotation|Decorator)$/;
const QUOTE_LENGTH = 80;

export async function parseSource(
  file: ChangedFile,
  language: Language,
  added: Set<number>,
  mask: Mask,
): Promise<Source> {
  const text = file.after;
  const textOf = ({ from, to }: SyntaxNode): string => text.slice(from, to);
  const lineAt = lineFinder(text);
  const nodes: SyntaxNode[] = [];
  const newLines = new Set<number>();
  const parser = await language.load(file.path);
  parser.parse(language.respell?.(text) ?? text).iterate({
    enter({ node }): boolean {
      const isJavaInterface = language.name === 'Java' && node.name === 'InterfaceDeclaration';
      if ((INERT.test(node.name) && !isJavaInterface) || isDocstring(node)) return false;
      if (node.name === 'AttributeItem' && RUST_TESTS.test(textOf(node))) return false;
      nodes.push(node);
      const isWord = !node.firstChild && /[\p{L}\d]/u.test(textOf(node));
      if (isWord && added.has(lineAt(node.from))) newLines.add(lineAt(node.from));
      return true;
    },
  });
  return { file, language, nodes, newLines, secretLines: findSecretLines(text, mask), lineAt, textOf };
}

function findSecretLines(text: string, mask: Mask): Set<number> {
  const intact = new Set(mask(text).split('\n'));
  return new Set(text.split('\n').flatMap((line, index) => (intact.has(line) ? [] : index + 1)));
}

/** The node's code, or what replaces it, for a report. Once a secret is clipped or out of its line, no mask would find it. */
export function quoteCode(source: Source, node: SyntaxNode, code = source.textOf(node)): string {
  return linesOf(source, node).some((line) => source.secretLines.has(line)) ? MASKED : oneLine(code, QUOTE_LENGTH);
}

/** Also a directive such as "use strict". */
function isDocstring({ name, firstChild }: SyntaxNode): boolean {
  return name === 'ExpressionStatement' && /^(?:Continued)?String$/.test(firstChild?.name ?? '');
}

export function isFunction({ name, parent, lastChild }: SyntaxNode): boolean {
  // A method of a JavaScript object is a property with a body.
  return FUNCTION.test(name) || (name === 'Property' && parent !== null && lastChild?.name === 'Block');
}

/** By their offsets, the functions in which the parser has met something that it does not know. */
export function garbledFunctionsOf({ nodes }: Source): Map<number, SyntaxNode> {
  const garbled = nodes.filter(({ type }) => type.isError).flatMap((node) => ancestorsOf(node).find(isFunction) ?? []);
  return new Map(garbled.map((node) => [node.from, node]));
}

/** From its parent outwards. */
export function ancestorsOf(node: SyntaxNode): SyntaxNode[] {
  const ancestors: SyntaxNode[] = [];
  for (let outer = node.parent; outer; outer = outer.parent) ancestors.push(outer);
  return ancestors;
}

export function childrenOf(node: SyntaxNode): SyntaxNode[] {
  const children: SyntaxNode[] = [];
  for (let child = node.firstChild; child; child = child.nextSibling) {
    if (!child.name.endsWith('Comment')) children.push(child);
  }
  return children;
}

function linesOf({ lineAt }: Source, { from, to }: SyntaxNode): number[] {
  const [first, last] = [lineAt(from), lineAt(Math.max(from, to - 1))];
  return Array.from({ length: last - first + 1 }, (_, step) => first + step);
}

/** The numbers of the new lines that the node covers. */
export function newLinesIn(source: Source, node: SyntaxNode): number[] {
  return linesOf(source, node).filter((line) => source.newLines.has(line));
}

/** What stands before the node in its line. */
export function textBefore({ file }: Source, { from }: SyntaxNode): string {
  return file.after.slice(file.after.lastIndexOf('\n', from - 1) + 1, from);
}

export interface Edit {
  from: number;
  to: number;
  text: string;
}

/** The edits must not overlap. */
export function applyEdits(text: string, edits: Edit[]): string {
  const inOrder = edits.toSorted((a, b) => a.from - b.from);
  const pieces = inOrder.map((edit, index) => text.slice(inOrder[index - 1]?.to ?? 0, edit.from) + edit.text);
  return pieces.join('') + text.slice(inOrder.at(-1)?.to ?? 0);
}
