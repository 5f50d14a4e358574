// What is secret by its form alone, such as a token with a well-known prefix.

export const MASKED = '[masked]';

export const PRIVATE_KEY_START = /-----BEGIN [A-Z ]{0,20}PRIVATE KEY/;

/** A word may follow a colour code or a written-out `\n`, both of which end in a letter. */
export const WORD_START = String.raw`(?:(?<!\w)|(?<=\[[\d;]{0,20}[A-Za-z]|\\[nrt]))`;

// Each shape starts with fixed text, and what can still fail after it is bounded, so time is linear.
const TOKEN_SHAPES = [
  /sk-(?:ant|proj|svcacct|admin|or)-[\w-]{16,}/,
  /sk-[A-Za-z\d]{32,}/,
  /[sr]k_(?:live|test)_[A-Za-z\d]{16,}/,
  /gh[pousr]_[A-Za-z\d]{30,}/,
  /github_pat_\w{30,}/,
  /gl(?:pat|rt|dt|ptt|cbt)-[\w-]{20,}(?:\.[\w-]+)*/,
  /x(?:ox[abeprs]|app)-[\w-]{10,}/,
  /hooks\.slack\.com\/(?:services|workflows|triggers)\/[\w/-]{16,}/,
  /discord(?:app)?\.com\/api\/webhooks\/[\w/-]{16,}/,
  /(?:bot)?\d{6,12}:AA[\w-]{30,}/,
  /A[KS]IA[A-Z\d]{16}\b/,
  /(?:npm|hf)_[A-Za-z\d]{30,}/,
  /pypi-AgE[\w-]{30,}/,
  /AIza[\w-]{35,}/,
  /(?:ya29\.|GOCSPX-)[\w-]{20,}/,
  /eyJ(?<!-eyJ)[\w-]{8,}\.eyJ[\w-]{8,}\.[\w-]*/,
];
const TOKEN = new RegExp(`${WORD_START}(?:${TOKEN_SHAPES.map(({ source }) => source).join('|')})`, 'g');
// Only what looks like a key's body is taken, so that a stray header cannot hide the text after it.
const PRIVATE_KEY =
  /-----BEGIN [A-Z ]{0,20}PRIVATE KEY(?: BLOCK)?-----(?:(?:\s|\\[rn]){0,200}(?:(?:Proc-Type|DEK-Info): [\w,-]+|[A-Za-z\d+/=]{16,})){0,400}(?:(?:[\sA-Za-z\d+/=]|\\[rn]){0,40}-----END [A-Z ]{0,30}-----)?/g;
// The first group stays, so that a reader can tell what was there.
const LABELLED_SECRETS = [
  /(:\/\/[^\s:/@]{0,128}:)[^\s/@$][^\s/@]{0,255}(?=@)/g,
  /(authorization["']?: ?["']?(?:bearer|basic|token) )[\w.~+/=-]{12,}/gi,
  /(aws_secret_access_key["']? ?[=:] ?["']?)[\w/+]{40}/gi,
];

export function maskShapes(text: string): string {
  const unlabelled = text.replace(PRIVATE_KEY, MASKED).replace(TOKEN, MASKED);
  return LABELLED_SECRETS.reduce((rest, shape) => rest.replace(shape, `$1${MASKED}`), unlabelled);
}

export function holdsToken(text: string): boolean {
  return text.search(TOKEN) >= 0;
}

export function listPrivateKeys(text: string): string[] {
  return text.match(PRIVATE_KEY) ?? [];
}
