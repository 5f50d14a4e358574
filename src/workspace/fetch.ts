/** Git's arguments for a fetch that brings the named refs, and changes nothing else in the user's repository. */
export const FETCH = [
  'fetch',
  '--quiet',
  '--no-tags',
  '--no-write-fetch-head',
  '--no-recurse-submodules',
  '--no-auto-gc',
];
