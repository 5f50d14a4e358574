// The sandbox's name server. It gives every listed host one address, where Chaperone listens and passes connections on.
// So programs need no proxy variables, which change how they behave: a test's HTTP mock would see the proxy's address.

/** On the sandbox's own loopback, and apart from the address that its own servers use. */
export const GATEWAY_ADDRESS = '127.0.80.1';

const HEADER_BYTES = 12;
const TYPE_IPV4 = 1;
const ANSWER_FLAGS = 0x8180;
const NO_SUCH_NAME = 3;

/** It points at the question's name, and is an IPv4 address on the internet that may be kept for a minute. */
const RECORD = Buffer.from([0xc0, HEADER_BYTES, 0, TYPE_IPV4, 0, 1, 0, 0, 0, 60, 0, 4, ...addressBytes()]);

function addressBytes(): number[] {
  return GATEWAY_ADDRESS.split('.').map(Number);
}

/** The answer to a DNS query, or undefined for a packet that is none. No name is ever looked up outside. */
export async function answerQuery(
  query: Buffer,
  isListed: (host: string) => Promise<boolean>,
): Promise<Buffer | undefined> {
  const question = readQuestion(query);
  if (!question) return undefined;
  const exists = await isListed(question.host);
  const records = exists && question.type === TYPE_IPV4 ? [RECORD] : [];
  const header = Buffer.alloc(HEADER_BYTES);
  for (const [at, field] of [
    query.readUInt16BE(0),
    ANSWER_FLAGS | (exists ? 0 : NO_SUCH_NAME),
    1,
    records.length,
  ].entries()) {
    header.writeUInt16BE(field, 2 * at);
  }
  return Buffer.concat([header, query.subarray(HEADER_BYTES, question.end), ...records]);
}

/** Each label of the name follows its length. Then come a zero, and two bytes each for the type and the class. */
function readQuestion(query: Buffer): { host: string; type: number; end: number } | undefined {
  const labels: string[] = [];
  let at = HEADER_BYTES;
  for (let length = query[at]; length; length = query[at]) {
    labels.push(query.toString('latin1', at + 1, at + 1 + length));
    at += 1 + length;
  }
  const end = at + 5;
  if (end > query.length) return undefined;
  return { host: labels.join('.').toLowerCase(), type: query.readUInt16BE(at + 1), end };
}
