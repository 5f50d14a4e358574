import { detach } from './lines.js';

interface Level {
  indent: number;
  title: string;
  hasChildren: boolean;
  hasFailedChild: boolean;
}

export interface TestPosition {
  /** The titles of the enclosing groups, and then the test's own. */
  path: string[];
  hasChildren: boolean;
  hasFailedChild: boolean;
}

const MAX_DEPTH = 32;

export function indentOf(line: string): number {
  return line.length - line.trimStart().length;
}

/** Follows groups of tests that a runner shows by indentation. */
export class Nesting {
  private readonly levels: Level[] = [];

  open(indent: number, title: string): void {
    this.leave(indent);
    if (this.levels.length === MAX_DEPTH) return;
    this.levels.push({ indent, title: detach(title), hasChildren: false, hasFailedChild: false });
  }

  /** Takes a result, which also closes the group that was opened at the same depth. */
  result(indent: number, title: string, hasFailed = false): TestPosition {
    this.leave(indent + 1);
    const own = this.levels.at(-1)?.indent === indent ? this.levels.pop() : undefined;
    const parent = this.levels.at(-1);
    if (parent) {
      parent.hasChildren = true;
      parent.hasFailedChild ||= hasFailed;
    }
    return {
      path: [...this.levels.map((level) => level.title), title],
      hasChildren: own?.hasChildren ?? false,
      hasFailedChild: own?.hasFailedChild ?? false,
    };
  }

  /** Closes the groups at this depth and below it. */
  leave(indent: number): void {
    while ((this.levels.at(-1)?.indent ?? -1) >= indent) this.levels.pop();
  }
}
