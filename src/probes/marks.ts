// Which new lines the tests run. In a copy, each such statement first makes a file that is named by its number. That needs
// no tool for coverage, and works through builds, workers and child processes.
import type { SyntaxNode } from '@lezer/common';
import type { Unrun } from '../core/lines.js';
import {
  ancestorsOf,
  applyEdits,
  type Edit,
  garbledFunctionsOf,
  isFunction,
  newLinesIn,
  type Source,
  textBefore,
} from './syntax.js';

export interface Mark {
  /** Unique among all files. */
  id: number;
  statement: SyntaxNode;
  /** The function that this statement is the first of. */
  opens: SyntaxNode | undefined;
}

export interface Marked {
  source: Source;
  marks: Mark[];
  /** The id of one more mark at the end of a script, which shows that it was loaded. */
  loaded: number | undefined;
}

const BLOCK = /^(?:Block|Body|SwitchBody|SwitchBlock|SelectBlock|ConstructorBody)$/;
const STATEMENT =
  /Statement$|^(?:VariableDeclaration|LocalVariableDeclaration|LetDeclaration|VarDecl|Assignment|MacroInvocation)$/;
/** They do nothing by themselves, or only hold a definition. */
const UNMARKABLE = /^(?:EmptyStatement|DecoratedStatement|ScopeStatement)$/;
const CONSTANT = /^(?:pub(?:\([^)]*\))?\s+)?(?:const|static)\b/;

/** The statements with a new line. The first one of each function is marked too, to show that marks work at all. */
export function chooseMarks(sources: Source[]): Marked[] {
  let id = 0;
  return sources.map((source) => {
    const opened = new Set<number>();
    const garbled = garbledFunctionsOf(source);
    const marks = source.nodes.flatMap((statement): Mark[] => {
      if (!canBeMarked(source, statement)) return [];
      const owner = ancestorsOf(statement).find(isFunction);
      if (!owner || garbled.has(owner.from)) return [];
      const isFirst = !opened.has(owner.from);
      opened.add(owner.from);
      const isWanted = isFirst || newLinesIn(source, statement).length > 0;
      return isWanted ? [{ id: id++, statement, opens: isFirst ? owner : undefined }] : [];
    });
    return { source, marks, loaded: source.language.isScript ? id++ : undefined };
  });
}

function canBeMarked({ language, textOf }: Source, node: SyntaxNode): boolean {
  if (!STATEMENT.test(node.name) || UNMARKABLE.test(node.name) || !BLOCK.test(node.parent?.name ?? '')) return false;
  // A derived class must start its constructor with that call.
  if (language.name === 'JavaScript') return !textOf(node).startsWith('super(');
  // A `goto` would jump past the mark.
  if (language.name === 'Go') return node.name !== 'LabeledStatement';
  // Rust works out constants while it compiles.
  const isConstant = (outer: SyntaxNode): boolean =>
    /Item$|^ConstBlock$/.test(outer.name) && CONSTANT.test(textOf(outer));
  return language.name !== 'Rust' || !ancestorsOf(node).some(isConstant);
}

/** The file with its marks, which make their files in `folder`. */
export function withMarks({ source, marks, loaded }: Marked, folder: string): string {
  const { call } = source.language.marker(source.file.path);
  const callOf = (helper: string, id: number): string => call(helper, id, JSON.stringify(`${folder}/${id}`));
  return insertBefore(source, marks, callOf, loaded);
}

export function hasMadeAny({ marks, loaded = -1 }: Marked, made: Set<number>): boolean {
  return made.has(loaded) || marks.some(({ id }) => made.has(id));
}

/** The file in which these statements fail. */
export function withTraps(source: Source, marks: Mark[]): string {
  return insertBefore(source, marks, source.language.marker(source.file.path).trap);
}

function insertBefore(
  source: Source,
  marks: Mark[],
  codeOf: (helper: string, id: number) => string,
  atEnd?: number,
): string {
  const { file, language } = source;
  const helper = `chaperoneMark${marks[0]?.id ?? atEnd}x`;
  const edits = marks.map((mark): Edit => {
    const { from } = mark.statement;
    return { from, to: from, text: codeOf(helper, mark.id) + separatorBefore(source, mark.statement) };
  });
  const text = applyEdits(file.after, edits) + (atEnd === undefined ? '' : `\n${codeOf(helper, atEnd)}\n`);
  return language.marker(file.path).wrap?.(text, helper, (marks.at(-1)?.id ?? 0) + 1) ?? text;
}

function separatorBefore(source: Source, statement: SyntaxNode): string {
  if (source.language.name !== 'Python') return ' ';
  const indent = textBefore(source, statement);
  return indent.trim() === '' ? `\n${indent}` : '; ';
}

/** By the number of a new line, whether it ran. A line that is in no marked statement has no entry. */
export function readMarks({ source, marks }: Marked, made: Set<number>): Map<number, boolean> {
  const ran = new Map<number, boolean>();
  // An inner statement comes after the one that holds it, and so has the last word on its own lines.
  for (const { id, statement } of marks) {
    const sharesLine = textBefore(source, statement).trim() !== '';
    for (const line of newLinesIn(source, statement)) {
      // In `if (empty) { return 0; }` the line has run, though its last statement has not.
      const isShared = sharesLine && line === source.lineAt(statement.from) && ran.get(line) === true;
      ran.set(line, made.has(id) || isShared);
    }
  }
  return ran;
}

export function findUnrun(marked: Marked, made: Set<number>): Unrun[] {
  const { source, marks } = marked;
  const unrunFunctions = marks
    .filter((mark) => !made.has(mark.id) && opensNewFunction(source, mark))
    .map(({ statement }) => source.lineAt(statement.from));
  return groupUnrunLines(source, readMarks(marked, made)).map((lines) => ({
    file: source.file.path,
    from: lines[0] ?? 0,
    to: lines.at(-1) ?? 0,
    codeLines: lines.length,
    hasFunction: unrunFunctions.some((line) => lines.includes(line)),
  }));
}

function groupUnrunLines(source: Source, ran: Map<number, boolean>): number[][] {
  const groups: number[][] = [];
  let previous: number | undefined;
  for (const [line, hasRun] of [...ran].sort(([a], [b]) => a - b)) {
    if (!hasRun && (previous === undefined || hasOldCodeBetween(source, previous, line))) groups.push([]);
    if (!hasRun) groups.at(-1)?.push(line);
    previous = hasRun ? undefined : line;
  }
  return groups;
}

/** A callback does not count, since it is a part of the function that passes it on. */
function opensNewFunction({ newLines, lineAt }: Source, { opens }: Mark): boolean {
  return opens !== undefined && newLines.has(lineAt(opens.from)) && !ancestorsOf(opens).some(isFunction);
}

/** Lines that stand apart are reported apart, so that a range never covers code that the work has not touched. */
function hasOldCodeBetween({ file }: Source, first: number, last: number): boolean {
  return !file.hunks?.some(({ from, to }) => from < first && last <= to);
}

/** The marks that are in these lines and were not made. */
export function marksIn({ source, marks }: Marked, blocks: Unrun[], made: Set<number>): Mark[] {
  const own = blocks.filter(({ file }) => file === source.file.path);
  return marks.filter(({ id, statement }) => {
    const lines = newLinesIn(source, statement);
    return !made.has(id) && own.some(({ from, to }) => lines.some((line) => from <= line && line <= to));
  });
}
