// The languages whose lines can be examined. Each parser is loaded only for a change in its language.
import type { Parser } from '@lezer/common';

/** The code that makes a statement tell when it runs. */
export interface Marker {
  /** Stands before a statement. `helper` is a name that no other file has, and `path` is a string literal. */
  call(helper: string, id: number, path: string): string;
  /** The same, but it fails. */
  trap(helper: string): string;
  /** Gives the file what those calls need. `count` is one more than the highest id. */
  wrap?(text: string, helper: string, count: number): string;
}

export interface Language {
  name: string;
  files: RegExp;
  /** Statements may stand outside any function, and run when the file is loaded. */
  isScript?: boolean;
  load(path: string): Promise<Parser>;
  /** Replaces what the parser stumbles over with text of the same length, so that all offsets hold. */
  respell?(text: string): string;
  marker(path: string): Marker;
}

const SPRUNG = '"Chaperone reached a line that it took for untested"';

// The helper's own code is a string, so that it needs neither an import nor a type, in any kind of module.
function markerOfScript(isTyped: boolean): Marker {
  const any = isTyped ? ': any' : '';
  const body = `'if (!p) throw new Error(${SPRUNG}); process.getBuiltinModule("fs").mkdirSync(p, { recursive: true })'`;
  return {
    call: (helper, id, path) => `;${helper}(${id}, ${path});`,
    trap: (helper) => `;${helper}(0, "");`,
    wrap: (text, helper) =>
      `${text}\nfunction ${helper}(id${any}, path${any}) { const seen${any} = ${helper}; if (path && seen[id]) return; seen[id] = true; Function("p", ${body})(path); }\n`,
  };
}

// Tests often replace `open`, but hardly what lies below it.
const PYTHON: Marker = {
  call: (helper, id, path) =>
    `'${helper}${id}' in __import__('_io').__dict__ or setattr(__import__('_io'), '${helper}${id}', __import__('_io').FileIO(${path}, 'w').close())`,
  trap: () => `__import__('os')._exit(70)`,
};

/** Everything up to the package's name. A comment above it may have a line that starts with "package" too. */
const GO_HEAD = /^(?:\s|\/\/[^\n]*\n|\/\*(?:[^*]|\*(?!\/))*\*\/)*package\s+\w+/;

const GO: Marker = {
  call: (helper, id, path) => `${helper}(${id}, ${path});`,
  trap: (helper) => `${helper}(0, "");`,
  wrap: (text, helper, count) =>
    `${text.replace(GO_HEAD, `$&; import (${helper}Os "os"; ${helper}Atomic "sync/atomic")`)}
var ${helper}Seen [${count}]uint32
func ${helper}(id int, path string) { if path == "" { ${helper}Os.Exit(70) }; if ${helper}Atomic.SwapUint32(&${helper}Seen[id], 1) == 0 { _ = ${helper}Os.Mkdir(path, 0700) } }
`,
};

// A crate without the standard library still has it while its tests run.
const inRust = (code: string): string => `{ #[allow(warnings)] { extern crate std as chaperone_std; ${code} } };`;
const RUST: Marker = {
  call: (_helper, _id, path) =>
    inRust(
      `static SEEN: chaperone_std::sync::Once = chaperone_std::sync::Once::new(); SEEN.call_once(|| { let _ = chaperone_std::fs::create_dir(${path}); });`,
    ),
  trap: () => inRust('if true { chaperone_std::process::exit(70); }'),
};

const JAVA: Marker = {
  call: (helper, id, path) =>
    `if (System.getProperties().put("${helper}${id}", "") == null) new java.io.File(${path}).mkdir();`,
  trap: () => `if (true) throw new Error(${SPRUNG});`,
};

const IS_TYPESCRIPT = /\.[cm]?tsx?$/;

const toVariable = (keyword: string): string => keyword.toUpperCase();

const LANGUAGES: Language[] = [
  {
    name: 'JavaScript',
    isScript: true,
    files: /\.[cm]?[jt]sx?$/,
    async load(path): Promise<Parser> {
      // In a .ts file, `<T>x` is a cast and no element.
      const dialect = IS_TYPESCRIPT.test(path) ? (path.endsWith('x') ? 'ts jsx' : 'ts') : 'jsx';
      return (await import('@lezer/javascript')).parser.configure({ dialect });
    },
    marker: (path) => markerOfScript(IS_TYPESCRIPT.test(path)),
  },
  {
    name: 'Python',
    isScript: true,
    files: /\.py$/,
    load: async () => (await import('@lezer/python')).parser,
    // The grammar knows neither a byte order mark nor a `yield` without a value.
    respell: (text) => text.replace(/^\ufeff/, '\n').replace(/\byield(?=[ \t]*(?:[#)]|$))/gm, toVariable),
    marker: () => PYTHON,
  },
  {
    name: 'Go',
    files: /\.go$/,
    load: async () => (await import('@lezer/go')).parser,
    // The grammar does not end a statement at a line break after these words.
    respell: (text) => text.replace(/\b(?:true|false|nil)(?=[ \t]*(?:\/\/|$))/gm, toVariable),
    marker: () => GO,
  },
  { name: 'Rust', files: /\.rs$/, load: async () => (await import('@lezer/rust')).parser, marker: () => RUST },
  { name: 'Java', files: /\.java$/, load: async () => (await import('@lezer/java')).parser, marker: () => JAVA },
];

export function languageOf(path: string): Language | undefined {
  return LANGUAGES.find(({ files }) => files.test(path));
}
