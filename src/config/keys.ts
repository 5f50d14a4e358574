import type * as z from 'zod';
import { oneLine } from '../core/text.js';
import { isMapping, type KeyPath, type Reject } from './problem.js';
import { nearest } from './spelling.js';

type Schema = z.core.$ZodType;
type Definition = z.core.$ZodTypes['_zod']['def'];

/** Gives keys and fixed words the letter case that the schemas have for them, and rejects keys that none knows. */
export function respell(value: unknown, schemas: Schema[], path: KeyPath, reject: Reject): unknown {
  const forms = schemas.flatMap(formsOf);
  if (forms.some(({ type }) => type === 'unknown' || type === 'any')) return value;
  if (typeof value === 'string') {
    return forms.some(({ type }) => type === 'string') ? value : (matchCase(value, forms.flatMap(wordsOf)) ?? value);
  }
  if (Array.isArray(value)) {
    const items = forms.flatMap((form) => (form.type === 'array' ? [form.element] : []));
    return items.length === 0 ? value : value.map((item, index) => respell(item, items, [...path, index], reject));
  }
  const mappings = forms.filter(({ type }) => type === 'object' || type === 'record');
  return isMapping(value) && mappings.length > 0 ? respellMapping(value, mappings, path, reject) : value;
}

function respellMapping(value: object, forms: Definition[], path: KeyPath, reject: Reject): object {
  const known = [...new Set(forms.flatMap(keysOf))];
  const entries = new Map<string, unknown>();
  for (const [written, item] of Object.entries(value)) {
    const key = matchCase(written, known) ?? written;
    const schemas = forms.flatMap((form) => schemasAt(form, key));
    if (schemas.length === 0) reject([...path, written], describeUnknownKey(written, known));
    if (entries.has(key)) reject([...path, written], `duplicate key "${key}"`);
    entries.set(key, respell(item, schemas, [...path, key], reject));
  }
  return Object.fromEntries(entries);
}

function describeUnknownKey(key: string, known: string[]): string {
  const guess = nearest(key, known);
  return `unknown key "${oneLine(key, 60)}"; ${guess ? `did you mean "${guess}"?` : `the keys are ${known.join(', ')}`}`;
}

function matchCase(word: string, known: string[]): string | undefined {
  return known.includes(word) ? word : known.find((candidate) => candidate.toLowerCase() === word.toLowerCase());
}

/** The plain forms that a schema's input may take, without wrappers and unions. */
function formsOf(schema: Schema): Definition[] {
  const form = (schema as z.core.$ZodTypes)._zod.def;
  if ('innerType' in form) return formsOf(form.innerType);
  if (form.type === 'union') return form.options.flatMap(formsOf);
  if (form.type === 'intersection') return [form.left, form.right].flatMap(formsOf);
  if (form.type === 'lazy') return formsOf(form.getter());
  if (form.type === 'pipe') return formsOf(form.in._zod.def.type === 'transform' ? form.out : form.in);
  return [form];
}

function wordsOf(form: Definition): string[] {
  const values = form.type === 'enum' ? Object.values(form.entries) : form.type === 'literal' ? form.values : [];
  return values.filter((value) => typeof value === 'string');
}

function keysOf(form: Definition): string[] {
  if (form.type === 'object') return Object.keys(form.shape);
  return form.type === 'record' ? formsOf(form.keyType).flatMap(wordsOf) : [];
}

function schemasAt(form: Definition, key: string): Schema[] {
  if (form.type === 'record') {
    const keys = keysOf(form);
    return keys.length === 0 || keys.includes(key) ? [form.valueType] : [];
  }
  if (form.type !== 'object') return [];
  const schema = Object.hasOwn(form.shape, key) ? form.shape[key] : form.catchall;
  return schema && schema._zod.def.type !== 'never' ? [schema] : [];
}
