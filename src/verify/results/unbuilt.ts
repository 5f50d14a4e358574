/** What cargo, go, Maven and Gradle print near the end, when tests do not compile. */
const UNBUILT = [
  /^error: could not compile .*\((?:[^)]* )?test\b/m,
  /^FAIL\t\S+ \[build failed\]/m,
  /^\[ERROR\] Failed to execute goal \S+:testCompile /m,
  /^Execution failed for task '\S*:compileTest\w+'/m,
];

export function showsUnbuiltTests(output: string): boolean {
  return UNBUILT.some((pattern) => pattern.test(output));
}
