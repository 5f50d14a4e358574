import { resolve } from 'node:path';
import { describeStart } from '../run/inputs/project.js';
import { findDocuments } from './lists/documents.js';
import { joinParts } from './lists/item.js';
import type { BacklogStarted } from './schedule/events.js';

interface Whereabouts {
  project: string;
  startedIn?: string;
  list: { name: string };
}

/** What every task of a list is told besides its own text. */
export function briefingOf(
  { project, startedIn, list }: Whereabouts,
  introduction: string,
): Pick<BacklogStarted, 'introduction' | 'documents'> {
  return {
    introduction: joinParts(introduction, describeStart(startedIn)),
    documents: findDocuments(resolve(project, startedIn ?? '', list.name), project),
  };
}
