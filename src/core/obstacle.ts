/** What keeps a run from working, and what a person can do about it. Each is one or more whole sentences. */
export interface Obstacle {
  cause: string;
  cure: string;
}

export function describeObstacle({ cause, cure }: Obstacle): string {
  return `${cause} ${cure}`;
}
