export type KeyPath = (string | number)[];

/** Throws an error that tells the user where the value at `path` came from: a line of a file, or a flag. */
export type Reject = (path: KeyPath, cause: string) => never;

export function isMapping(value: unknown): value is Record<string, unknown> {
  return typeof value === 'object' && value !== null && Object.getPrototypeOf(value) === Object.prototype;
}

/** `notify[0].on` */
export function formatPath(path: KeyPath): string {
  return path.map((key, index) => (typeof key === 'number' ? `[${key}]` : index === 0 ? key : `.${key}`)).join('');
}
