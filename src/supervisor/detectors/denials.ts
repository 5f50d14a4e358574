const WINDOW = 50;
const LIMIT_IN_WINDOW = 20;

/** An agent's latest replies: true for one with a denied call and no allowed one. */
export type DenialRecord = boolean[];

/** Replies are counted, not calls: the agent cannot learn from a denial before its next reply. */
export function noteReply(
  record: DenialRecord,
  denied: boolean,
  maxInARow: number,
): { record: DenialRecord; tripped?: string } {
  const replies = [...record.slice(1 - Math.max(WINDOW, maxInARow)), denied];
  const inARow = replies.length - 1 - replies.lastIndexOf(false);
  if (inARow >= maxInARow) {
    return { record: [], tripped: inARow === 1 ? 'A reply was denied' : `${inARow} replies in a row were denied` };
  }
  if (replies.slice(-WINDOW).filter(Boolean).length >= LIMIT_IN_WINDOW) {
    return { record: [], tripped: `${LIMIT_IN_WINDOW} of the last ${WINDOW} replies were denied` };
  }
  return { record: replies };
}
