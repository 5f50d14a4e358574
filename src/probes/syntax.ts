// A changed source file as a tree. The five grammars name like things alike, so one set of names serves them all.
import type { SyntaxNode } from '@lezer/common';
import type { ChangedFile } from './changes.js';
import type { Language } from './languages.js';

export interface Source {
  file: ChangedFile;
  language: Language;
  /** Every node outside the file's own tests, in the order of the text. */
  nodes: SyntaxNode[];
  /** The new lines that hold code, by their number from 1. */
  newLines: Set<number>;
  lineAt(offset: number): number;
  textOf(node: SyntaxNode): string;
}

const FUNCTION =
  /^(?:Function(?:Declaration|Expression|Definition|Decl|Literal|Item)|ArrowFunction|Method(?:Declaration|Decl)|ConstructorDeclaration|LambdaExpression|ClosureExpression)$/;
const RUST_TESTS = /^#\[(?:cfg\((?:all\()?test\b|(?:\w+::)?test\b|bench\b)/;
/** They hold no code that runs. */
const INERT =
  /Comment$|^(?:ImportDecl(?:aration)?|ImportStatement|UseDeclaration|Package\w+|TypeAliasDeclaration|InterfaceDeclaration|TypeAnnotation|AmbientDeclaration|Attribute|Annotation|Decorator)$/;

export async function parseSource(file: ChangedFile, language: Language, added: Set<number>): Promise<Source> {
  const text = file.after;
  const starts = [0, ...[...text.matchAll(/\n/g)].map(({ index }) => index + 1)];
  const textOf = ({ from, to }: SyntaxNode): string => text.slice(from, to);
  const lineAt = (offset: number): number => countUpTo(starts, offset);
  const nodes: SyntaxNode[] = [];
  const newLines = new Set<number>();
  (await language.load(file.path)).parse(text).iterate({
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
  return { file, language, nodes, newLines, lineAt, textOf };
}

/** How many of the sorted numbers are not above `value`. */
function countUpTo(sorted: number[], value: number): number {
  let [low, high] = [0, sorted.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if ((sorted[middle] ?? 0) <= value) low = middle + 1;
    else high = middle;
  }
  return low;
}

/** Also a directive such as "use strict". */
function isDocstring({ name, firstChild }: SyntaxNode): boolean {
  return name === 'ExpressionStatement' && firstChild?.name === 'String';
}

export function isFunction({ name, parent, lastChild }: SyntaxNode): boolean {
  // A method of a JavaScript object is a property with a body.
  return FUNCTION.test(name) || (name === 'Property' && parent !== null && lastChild?.name === 'Block');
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

/** The numbers of the new lines that the node covers. */
export function newLinesIn({ newLines, lineAt }: Source, { from, to }: SyntaxNode): number[] {
  const [first, last] = [lineAt(from), lineAt(Math.max(from, to - 1))];
  return Array.from({ length: last - first + 1 }, (_, step) => first + step).filter((line) => newLines.has(line));
}

export interface Edit {
  from: number;
  to: number;
  text: string;
}

/** The edits must not overlap. */
export function applyEdits(text: string, edits: Edit[]): string {
  const lastFirst = edits.toSorted((a, b) => b.from - a.from);
  return lastFirst.reduce((edited, edit) => edited.slice(0, edit.from) + edit.text + edited.slice(edit.to), text);
}
