import { posix } from 'node:path';
import { isComputed } from '../effects.js';
import { absoluteFrom, isFolder, namedPath, realPath } from '../files.js';
import type { Invocation, Program, Programs } from '../program.js';

const OPENS_TO_ALL = /^((?=[ug]*[oa])[ugoa]+[+=][rxXst]*w|\+rwx|=rwx|[0-7]{2,4}[2367]$)/;
const COPYING: Program = {
  values: '-t -S --suffix',
  aliases: '-r -R -a --recursive --archive, -t --target-directory, -f --force, -s --symbolic',
};

/** Programs that change files. */
export const FILE_PROGRAMS: Programs = {
  rm: { operands: 'remove', aliases: '-r -R --recursive, -f --force', recursive: '-r' },
  'rmdir unlink': { operands: 'remove' },
  'trash rimraf': { operands: 'remove', recursive: 'always' },
  mkdir: { operands: 'write', keepsContent: 'always', values: '-m --mode', follow: makeFolders },
  touch: { operands: 'write', keepsContent: 'always', values: '-d -t -r --date --reference' },
  'tee sponge mkfifo dos2unix unix2dos strip': { operands: 'write', keepsContent: '-a --append' },
  'truncate shred': { operands: 'write', values: '-s --size -n -r' },
  'vi vim nvim nano ed ex emacs': { operands: 'write', values: '-c' },
  chmod: { aliases: '-R --recursive', follow: changeMode },
  'chown chgrp chattr': {
    operands: 'write',
    keepsContent: 'always',
    skip: 1,
    aliases: '-R --recursive',
    recursive: '-R',
  },
  cp: { ...COPYING, follow: (call) => transfer(call, (source) => call.read(source, { tree: call.has('-r') })) },
  mv: { ...COPYING, follow: (call) => transfer(call, (source) => call.write(source, { tree: true, itself: true })) },
  ln: { ...COPYING, follow: link },
  install: { ...COPYING, values: '-t -m -o -g --mode', runs: '--strip-program', follow: install },
  'rsync scp': { values: '-e --exclude --include --filter -i -P -o', runs: '--rsync-path', follow: sync },
  dd: { follow: dd },
  'split csplit': { values: '-l -b -n -a -C', runs: '--filter', follow: split },
  patch: {
    operands: 'write',
    values: '-p',
    reads: '-i --input',
    writes: '-o --output',
    chdir: '-d --directory',
    dryRun: '--dry-run',
    changes: 'files',
  },
};

function makeFolders(call: Invocation): void {
  const { files } = call.places;
  const paths = call.operands.map((operand) => absoluteFrom(call.cwd, operand)).filter((path) => !isComputed(path));
  let made = 0;
  for (const path of paths.filter(({ length }) => length < 1024)) {
    if (!files.entry(namedPath(files, path)) && isFolder(files, posix.dirname(path))) made++;
    for (let folder = realPath(files, path); folder !== '/' && !files.entry(folder); folder = posix.dirname(folder)) {
      files.assume(folder, 'folder');
    }
  }
  checkModes(call);
  call.outcome.succeeds = call.has('-p --parents') || (made > 0 && made === call.operands.length);
}

function checkModes(call: Invocation, modes = call.valuesOf('-m --mode')): void {
  const clauses = modes.flatMap((mode) => mode.split(','));
  if (clauses.some((clause) => OPENS_TO_ALL.test(clause))) call.command.kinds.push('world-writable');
}

function changeMode(call: Invocation): void {
  // In `chmod -x file` the mode looks like an option.
  const hasMode = !call.has('-r -w -x --reference');
  if (hasMode) checkModes(call, call.operands.slice(0, 1));
  for (const path of call.operands.slice(hasMode ? 1 : 0))
    call.write(path, { tree: call.has('-R'), keepsContent: true });
}

/** Each source of a copy, a move or a link, with where it lands. */
function pairsOf(call: Invocation): [source: string, target: string][] {
  const [named] = call.valuesOf('-t');
  const sources = [...call.operands];
  const target = named ?? (sources.length > 1 ? sources.pop() : undefined) ?? '.';
  const isInto =
    sources.length > 1 || target.endsWith('/') || isFolder(call.places.files, absoluteFrom(call.cwd, target));
  const lands = (source: string): string => `${target}/${posix.basename(source)}`;
  return sources.map((source) => [source, (isInto || named) && !call.has('-T') ? lands(source) : target]);
}

export function transfer(call: Invocation, take: (source: string) => void): void {
  for (const [source, target] of pairsOf(call)) {
    take(source);
    call.write(target, { tree: true });
  }
}

function link(call: Invocation): void {
  const { files } = call.places;
  for (const [source, target] of pairsOf(call)) {
    call.write(target, { itself: true });
    // A hard link is the file itself under a name that no rule knows.
    if (!call.has('-s')) call.write(source, { keepsContent: true });
    else if (isComputed(source)) call.unknown('what it links to is computed');
    else files.assume(namedPath(files, absoluteFrom(call.cwd, target)), { linkTo: source });
  }
}

function install(call: Invocation): void {
  checkModes(call);
  if (call.has('-d --directory')) for (const folder of call.operands) call.write(folder);
  else transfer(call, call.read);
}

function sync(call: Invocation): void {
  const isLocal = (operand: string): boolean => !/^[^/]*:/.test(operand);
  for (const [source, target] of pairsOf(call)) {
    if (isLocal(source)) call.read(source, { tree: true });
    if (isLocal(target)) call.write(source.endsWith('/') ? (call.operands.at(-1) ?? '') : target, { tree: true });
  }
}

function dd(call: Invocation): void {
  for (const operand of call.operands) {
    if (operand.startsWith('if=')) call.read(operand.slice(3));
    if (operand.startsWith('of=')) call.write(operand.slice(3));
  }
}

function split(call: Invocation): void {
  call.read(call.operands[0] ?? '');
  call.write(call.operands[1] ?? 'x');
}
