import { type Fields, parseObject } from '../core/fields.js';
import { readText } from './read-text.js';

/** The JSON object in a file. It is empty for a file that is missing or holds anything else. */
export function readFields(path: string): Fields {
  return parseObject(readText(path).replace(/^\ufeff/, '')) ?? {};
}
