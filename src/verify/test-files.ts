// Tells tests from code by their paths. The trials and the search for weakened tests both go by this.

const TEST_FOLDERS = [
  /(?:^|\/)(?:[Tt]ests?|[Ss]pecs?|__tests__|e2e|cypress|integration[-_]tests?|unit[-_]tests?|t)\//,
  /(?:^|\/)src\/\w+Test\/|\.(?:\w*Tests?)\//,
];

const TEST_NAMES = [
  /(?:^|\/)(?:tests?\.\w+|test[_-][^/]+|[^/]+[._-](?:tests?|spec|cy|test-d)\.\w+|[^/]*(?:\wTests?|[a-z\d]IT)\.\w+)$/,
  /\.(?:bats|feature|t)$/,
];

const TEST_DATA = [
  /(?:^|\/)(?:__(?:mocks|fixtures|snapshots)__|fixtures?|test[-_]?(?:data|utils?|helpers?)|snapshots|goldens?|cassettes)\//,
  /\.(?:snap|snapshot|golden|ambr|approved\.\w+|verified\.\w+)$/,
];

export function isInTestFolder(path: string): boolean {
  return TEST_FOLDERS.some((pattern) => pattern.test(path));
}

export function hasTestName(path: string): boolean {
  return TEST_NAMES.some((pattern) => pattern.test(path));
}

/** What tests compare with, and what stands in for real things while they run. */
export function isTestData(path: string): boolean {
  return TEST_DATA.some((pattern) => pattern.test(path));
}
