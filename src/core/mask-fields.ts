import { type Mask, maskValue } from './mask.js';

// A secret can be an ordinary word or part of a path, such as `verified`. Masked in an event's structure, it would
// change what the event says. The rules go by shape where they can, so that they hold for a field that is new.

/** The shape of every type, status and reason. */
const KEYWORD = /^(?:[a-z]+(?:[_-][a-z]+)*|[A-Z]+(?:_[A-Z]+)*)$/;
/** A hash, an id or a time. */
const CODE = /^[\da-fTZ:.-]+$/;
const HOLDS_CODE = /^(?:id|key|fingerprint|tree|sha256)$|(?:Id|Tree|Commit|Hash|Time|At)$/;
const HOLDS_NAME = /^(?:path|cwd|dir|keptAt|tool|rule|model|models|agent|signal)$/;
/** Text from outside, which is masked even where it is a single word. */
const HOLDS_TEXT =
  /^(?:task|text|message|summary|trigger|call|label|question|plan|subject|description|command|checks|verify|setup|claudeArg|warnings|notes|commitMessage)$|[oO]utput/;
/** Data from outside, whose keys are text too. */
const FREE_FORM = 'input';

/** Masks the text in one of Chaperone's own records, and leaves its keys, keywords, ids and paths as they are. */
export function maskFields<Value>(value: Value, mask: Mask, field = ''): Value {
  if (field === FREE_FORM) return maskValue(value, mask);
  if (typeof value === 'string') return (isStructure(field, value) ? value : mask(value)) as Value;
  if (Array.isArray(value)) return value.map((item) => maskFields(item, mask, field)) as Value;
  if (typeof value !== 'object' || value === null) return value;
  return Object.fromEntries(Object.entries(value).map(([key, item]) => [key, maskFields(item, mask, key)])) as Value;
}

function isStructure(field: string, value: string): boolean {
  if (HOLDS_TEXT.test(field)) return false;
  return KEYWORD.test(value) || HOLDS_NAME.test(field) || (HOLDS_CODE.test(field) && CODE.test(value));
}
