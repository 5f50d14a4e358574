// New code on which no experiment can be made. It is named, so that silence about a line never stands for a test.
import type { SyntaxNode } from '@lezer/common';
import type { Unexamined } from '../core/evidence.js';
import type { Marked } from './marks.js';
import type { Unit } from './mutants.js';
import { unexaminedIn } from './sources.js';
import { ancestorsOf, garbledFunctionsOf, isFunction, newLinesIn } from './syntax.js';

const GARBLED = 'Chaperone could not parse their function';
const NO_FOOTHOLD = 'their function has no statement to mark and nothing to mutate';
/** The body of these may be one expression, before which no mark can stand. */
const SHORT_FUNCTION = /^(?:ArrowFunction|LambdaExpression|ClosureExpression)$/;

/** `units` are those of this file. */
export function findBlindSpots({ source, marks }: Marked, units: Unit[]): Unexamined[] {
  const probed = [
    ...marks.map(({ statement }) => statement.from),
    ...units.flatMap(({ mutants }) => mutants.map(({ from }) => from)),
  ];
  const isProbed = ({ from, to }: SyntaxNode): boolean => probed.some((offset) => from <= offset && offset < to);
  const garbled = garbledFunctionsOf(source);
  const bare = source.nodes.filter((node) => isOneExpression(node) && !garbled.has(node.from) && !isProbed(node));
  const name = (node: SyntaxNode, why: string): Unexamined[] => {
    const lines = newLinesIn(source, node);
    return lines.length > 0 ? [unexaminedIn(source.file, lines, why)] : [];
  };
  return [
    ...[...garbled.values()].flatMap((node) => name(node, GARBLED)),
    ...bare.flatMap((node) => name(node, NO_FOOTHOLD)),
  ];
}

/** A callback is left out, since it is a part of the function or the call that passes it on. */
function isOneExpression(node: SyntaxNode): boolean {
  if (!SHORT_FUNCTION.test(node.name) || node.lastChild?.name === 'Block') return false;
  return !ancestorsOf(node).some((outer) => isFunction(outer) || outer.name.startsWith('Arg'));
}
