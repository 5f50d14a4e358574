// Builds long regular expressions from named parts.

/** A string is the source of a regular expression. The flags of a part do not count. */
type Part = RegExp | string;

function sourceOf(part: Part): string {
  return `(?:${typeof part === 'string' ? part : part.source})`;
}

export function anyOf(...parts: Part[]): string {
  return `(?:${parts.map(sourceOf).join('|')})`;
}

export function inTurn(...parts: Part[]): string {
  return parts.map(sourceOf).join('');
}

export function optional(...parts: Part[]): string {
  return `(?:${inTurn(...parts)})?`;
}

export function named(name: string, ...parts: Part[]): string {
  return `(?<${name}>${inTurn(...parts)})`;
}

/** Matches the parts in turn. */
export function pattern(flags: string, ...parts: Part[]): RegExp {
  return new RegExp(inTurn(...parts), flags);
}

/** Matches a text that is one of these phrases and nothing else, in any case. */
export function wholly(...phrases: Part[]): RegExp {
  return pattern('iu', '^', anyOf(...phrases), '$');
}
