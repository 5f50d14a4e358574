// Like the tests themselves, their assertions are found in the text, so this is a careful guess.

const ASSERTION =
  /(?<![a-z])(?:assert|expect|should|refute|verify)|Assert|\b(?:ASSERT|EXPECT|REQUIRE|CHECK)|\brequire\.[A-Z]|\braises\(|\bt\.(?!Run|Parallel|Log|Skip|Helper|log|skip|todo|pass)\w+\(/;

/** A helper that is handed the test's context, or is named like this, asserts in its place. */
const HELPER_CALL = /\w\(t,|\b(?:check|run)\w*\(/;

export function hasAssertion(text: string): boolean {
  return ASSERTION.test(text) || HELPER_CALL.test(text);
}
