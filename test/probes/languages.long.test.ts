import { homedir } from 'node:os';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { examine } from './work.js';

const home = (variable: string, folder: string) => `${variable}=${process.env[variable] ?? join(homedir(), folder)}`;
const TOOLS = `PATH=${process.env.PATH} ${home('RUSTUP_HOME', '.rustup')}`;

// In each, `add` is checked, `scale` runs and is not checked, and `halve` does not run.
const CASES = [
  {
    verify: 'go test ./...',
    files: { 'go.mod': 'module sum\n\ngo 1.19\n', 'sum.go': 'package sum\n' },
    code: [
      'sum.go',
      'package sum\nfunc Add(a, b int) int {\n\treturn a + b\n}\nfunc Scale(a int) int {\n\treturn a * 7\n}\nfunc Halve(a int) int {\n\treturn a >> 1\n}\n',
    ],
    tests: [
      'sum_test.go',
      'package sum\nimport "testing"\nfunc TestAdd(t *testing.T) {\n\tScale(1)\n\tif Add(1, 2) != 3 {\n\t\tt.Fail()\n\t}\n}\n',
    ],
  },
  {
    verify: 'cargo test --offline',
    files: {
      'Cargo.toml': '[package]\nname = "sum"\nversion = "0.1.0"\nedition = "2021"\n',
      'src/lib.rs': '#![no_std]\n',
      '.gitignore': 'target\nCargo.lock\n',
    },
    code: [
      'src/lib.rs',
      '#![no_std]\npub fn add(a: i32, b: i32) -> i32 {\n    a + b\n}\npub fn scale(a: i32) -> i32 {\n    a * 7\n}\npub fn halve(a: i32) -> i32 {\n    a >> 1\n}\n',
    ],
    tests: ['tests/sum.rs', '#[test]\nfn adds() {\n    sum::scale(1);\n    assert_eq!(sum::add(1, 2), 3);\n}\n'],
  },
  {
    verify: 'javac -d out *.java && java -cp out SumTest',
    files: {
      'Sum.java': 'class Sum {\n}\n',
      'SumTest.java': 'class SumTest { public static void main(String[] a) {} }\n',
      '.gitignore': 'out\n',
    },
    code: [
      'Sum.java',
      'class Sum {\n  static int add(int a, int b) {\n    return a + b;\n  }\n  static int scale(int a) {\n    return a * 7;\n  }\n  static int halve(int a) {\n    return a >> 1;\n  }\n}\n',
    ],
    tests: [
      'SumTest.java',
      'class SumTest { public static void main(String[] a) { Sum.scale(1); if (Sum.add(1, 2) != 3) System.exit(1); } }\n',
    ],
  },
];

test.each(CASES)('$verify', async ({ verify, files, code, tests }) => {
  const flags = { verify: `export ${TOOLS}; ${verify}`, probeTime: 100_000 };
  const { evidence } = await examine(files, [Object.fromEntries([code, tests])], flags);
  expect(evidence, evidence.summary).toMatchObject({
    level: 'partial',
    untested: [
      { file: code[0], from: 6, how: 'unnoticed', mutant: '`a * 7` → `a / 7`' },
      { file: code[0], from: 6, how: 'unnoticed', mutant: '`7` → `8`' },
      { file: code[0], from: 9, how: 'not_run' },
    ],
  });
});
