// Which of the lists in Task Master's file is read. It calls them tags.
import { readFileSync, statSync } from 'node:fs';
import { basename, join } from 'node:path';
import { asFields, asList, asText, type Fields, parseObject } from '../../../core/fields.js';
import { oneLine } from '../../../core/text.js';
import { OUT_OF_REACH, tolerate } from '../../../system/expected-errors.js';
import { fault, joinParts, type Skipped } from '../item.js';
import type { JsonFile } from '../json.js';
import { describeOtherFields } from '../other-fields.js';

export interface TagChoice {
  /** From `--tag`. */
  wanted?: string;
  /** The one that Task Master has been switched to. */
  current?: string;
}

export interface Tag {
  /** Where its `tasks` are. */
  keyPath: string[];
  introduction: string;
  skipped: Skipped[];
  warnings: string[];
}

const DEFAULT_TAG = 'master';
/** What Task Master writes where the user gave no description. */
const STOCK_DESCRIPTION = /^(?:Tasks for \S+ context|Tasks live here by default|Tag created on .{1,20})$/;
const BOOKKEEPING = ['version', 'tags', 'description'];

export function tagsOf(value: unknown): string[] {
  return Object.entries(asFields(value)).flatMap(([name, tag]) => (Array.isArray(asFields(tag).tasks) ? name : []));
}

/** `list` is an absolute path. */
export function findCurrentTag(list: string): string | undefined {
  const home = join(list, '../..');
  if (basename(home) !== '.taskmaster') return undefined;
  const path = join(home, 'state.json');
  const text = tolerate(OUT_OF_REACH, () => (statSync(path).isFile() ? readFileSync(path, 'utf8') : ''));
  return asText(parseObject(text ?? '')?.currentTag);
}

export function chooseTag(file: JsonFile, choice: TagChoice): Tag {
  const root = asFields(file.value);
  const tags = tagsOf(root);
  const filled = tags.filter((name) => asList(asFields(root[name]).tasks).length > 0);
  // A file from before there were tags has its tasks at the top.
  const isUntagged = Array.isArray(root.tasks) && (choice.wanted ?? DEFAULT_TAG) === DEFAULT_TAG;
  const tag = isUntagged ? undefined : nameTag(file, choice, tags, filled);
  const others = filled.filter((name) => name !== tag);
  const isGuess = tag !== undefined && choice.wanted === undefined && others.length > 0;
  return {
    keyPath: tag === undefined ? ['tasks'] : [tag, 'tasks'],
    introduction: joinParts(describeTag(root, tags), tag !== undefined ? describeTag(asFields(root[tag]), []) : ''),
    skipped: others.map((name) => ({
      title: `The tasks of the tag ${oneLine(name, 60)}`,
      reason: 'are read only if --tag names it',
      place: () => file.placeOf([name]),
    })),
    warnings: isGuess ? [`This is the tag ${tag}. --tag chooses among: ${oneLine(filled.join(', '))}.`] : [],
  };
}

/** The current tag is never taken unasked: it changes from day to day, and a later night must find the same list. */
function nameTag(file: JsonFile, { wanted, current }: TagChoice, tags: string[], filled: string[]): string {
  const request = `choose one of its tags with --tag: ${oneLine(filled.join(', ')) || 'none'}`;
  const tag = wanted ?? (filled.length > 1 ? filled.find((name) => name === DEFAULT_TAG) : (filled[0] ?? tags[0]));
  if (wanted === undefined && current !== undefined && current !== tag && filled.includes(current)) {
    throw fault(file.placeOf([current]), `Task Master has been switched to the tag ${oneLine(current)}, so ${request}`);
  }
  if (tag === undefined || !tags.includes(tag)) throw fault(file.placeOf([]), request);
  return tag;
}

function describeTag(tag: Fields, passedOver: string[]): string {
  const metadata = { ...asFields(tag.meta), ...asFields(tag.metadata) };
  const description = asText(metadata.description) ?? '';
  return joinParts(
    STOCK_DESCRIPTION.test(description) ? '' : description,
    ...describeOtherFields(metadata, BOOKKEEPING),
    ...describeOtherFields(tag, ['tasks', 'meta', 'metadata', 'version', '$schema', ...passedOver]),
  );
}
