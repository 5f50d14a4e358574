import { type Fields, parseObject } from '../core/fields.js';
import { decodeForeignText } from './decode-text.js';
import { readBytes } from './read-text.js';

/** The JSON object in a file. It is empty for a file that is missing or holds anything else. */
export function readFields(path: string): Fields {
  return parseObject(decodeForeignText(readBytes(path))) ?? {};
}
