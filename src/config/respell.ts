import type { z } from 'zod';
import { oneLine } from '../core/text.js';
import type { KeyPath } from './document.js';
import { nearest } from './spelling.js';

type Schema = z.core.$ZodType;
type Definition = z.core.$ZodTypes['_zod']['def'];

/** Reports a mistake at a key, by throwing. */
export type Refuse = (keyPath: KeyPath, cause: string) => never;

/** The words that YAML 1.1 reads as booleans, which people still write. */
const BOOLEANS = new Map(Object.entries({ true: true, yes: true, on: true, false: false, no: false, off: false }));

/**
 * Gives keys and fixed choices the spelling that the schema has for them, and refuses keys that it cannot have.
 * A list or a section with nothing under it is dropped, as when all its lines are commented out.
 */
export function respell(data: unknown, schema: Schema, refuse: Refuse): unknown {
  return respellValue(data, formsOf(schema), [], refuse);
}

/** Every plain form that a schema's input may take, with wrappers and unions opened. */
function formsOf(schema: Schema): Definition[] {
  const definition = (schema as z.core.$ZodTypes)._zod.def;
  switch (definition.type) {
    case 'union':
      return definition.options.flatMap(formsOf);
    case 'lazy':
      return formsOf(definition.getter());
    case 'pipe':
      return formsOf(definition.in._zod.def.type === 'transform' ? definition.out : definition.in);
    case 'nullable':
      return [...formsOf(definition.innerType), { type: 'null' }];
    default:
      return 'innerType' in definition ? formsOf(definition.innerType) : [definition];
  }
}

function has(forms: Definition[], ...types: Definition['type'][]): boolean {
  return forms.some(({ type }) => types.includes(type));
}

function choicesOf(forms: Definition[]): unknown[] {
  return forms.flatMap((form): unknown[] => {
    if (form.type === 'enum') return Object.values(form.entries);
    return form.type === 'literal' ? form.values : [];
  });
}

function findSpelling(word: string, choices: unknown[]): string | undefined {
  if (choices.includes(word)) return word;
  const lower = word.toLowerCase();
  return choices.find((choice): choice is string => typeof choice === 'string' && choice.toLowerCase() === lower);
}

function respellValue(value: unknown, forms: Definition[], path: KeyPath, refuse: Refuse): unknown {
  if (typeof value === 'string') return has(forms, 'string') ? value : respellWord(value, forms);
  if (Array.isArray(value)) {
    const items = forms.flatMap((form) => (form.type === 'array' ? formsOf(form.element) : []));
    return items.length === 0 ? value : value.map((item, at) => respellValue(item, items, [...path, at], refuse));
  }
  const isMapping = typeof value === 'object' && value !== null && has(forms, 'object', 'record');
  return isMapping ? respellMapping(value, forms, path, refuse) : value;
}

function respellWord(word: string, forms: Definition[]): unknown {
  const flag = has(forms, 'boolean') ? BOOLEANS.get(word.toLowerCase()) : undefined;
  return findSpelling(word, choicesOf(forms)) ?? flag ?? word;
}

function respellMapping(mapping: object, forms: Definition[], path: KeyPath, refuse: Refuse): object {
  const known = [...new Set(forms.flatMap(keysOf))];
  const result = new Map<string, unknown>();
  const seen = new Set<string>();
  for (const [written, value] of Object.entries(mapping)) {
    const key = findSpelling(written, known) ?? written;
    if (!known.includes(key) && forms.every(isClosed)) refuse([...path, written], describeUnknown(written, known));
    if (seen.has(key)) refuse([...path, written], `duplicate key "${written}": letter case makes no difference`);
    seen.add(key);

    const inner = forms.flatMap((form) => formsUnder(form, key));
    const isEmptySection = value === null && has(inner, 'array', 'object', 'record') && !has(inner, 'null');
    if (!isEmptySection) result.set(key, respellValue(value, inner, [...path, written], refuse));
  }
  return Object.fromEntries(result);
}

function keysOf(form: Definition): string[] {
  if (form.type === 'object') return Object.keys(form.shape);
  return form.type === 'record' ? choicesOf(formsOf(form.keyType)).map(String) : [];
}

/** Whether a form has no room for keys other than those it names. */
function isClosed(form: Definition): boolean {
  if (form.type === 'object') return form.catchall?._zod.def.type === 'never';
  return form.type === 'record' ? keysOf(form).length > 0 : !has([form], 'unknown', 'any');
}

function formsUnder(form: Definition, key: string): Definition[] {
  if (form.type === 'record') return formsOf(form.valueType);
  if (form.type !== 'object') return [];
  const schema = Object.hasOwn(form.shape, key) ? form.shape[key] : form.catchall;
  return schema ? formsOf(schema) : [];
}

function describeUnknown(key: string, known: string[]): string {
  const guess = nearest(key, known);
  return `unknown key "${oneLine(key, 60)}"; ${guess ? `did you mean "${guess}"?` : `expected one of ${known.join(', ')}`}`;
}
