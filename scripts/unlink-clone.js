// Under `npm install -g GIT_URL`, npm prepares its temporary clone with an install that is global too. That puts a link
// to the clone where the package and its dependencies belong, and the clone is then deleted. This takes the link back.
import { execFileSync } from 'node:child_process';
import { copyFileSync, lstatSync, mkdirSync, realpathSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { localEnvironment } from './npm-environment.js';

const { npm_config_global_prefix: prefix = '', npm_package_name: name = '' } = process.env;
const place = join(prefix, 'lib/node_modules', name);

// `prepare` runs twice there. The first time, which pacote marks, that install is still at work.
const isClone = /\/_cacache\/tmp\/git-clone/.test(process.cwd()) && !process.env._PACOTE_NO_PREPARE_;

if (isClone && lstatSync(place, { throwIfNoEntry: false })?.isSymbolicLink() && realpathSync(place) === process.cwd()) {
  rmSync(place);
  mkdirSync(place);
  for (const file of ['package.json', 'package-lock.json']) copyFileSync(file, join(place, file));
  execFileSync('npm', ['ci', '--omit=dev', '--ignore-scripts'], { cwd: place, env: localEnvironment });
}
