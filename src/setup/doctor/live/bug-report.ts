import { writeFileSync } from 'node:fs';
import { release } from 'node:os';
import { readUserSettings } from '../../../claude/settings/read.js';
import { homeFolder } from '../../../config/folders.js';
import { readManifest } from '../../../config/package.js';
import { asFields, asText } from '../../../core/fields.js';
import { createMask, MASKED, type Mask, maskValue } from '../../../core/mask.js';
import type { Patient } from '../remark.js';

const EMAIL = /[\w.+-]{1,64}@[\w-]{1,63}(?:\.[\w-]{1,63})*\.[a-z]{2,24}/gi;
/** The fields of a sign-in that name a person or an organisation. Claude Code may show them on its screen. */
const NAMES = ['displayName', 'fullName', 'organizationName'];

/** Writes the one file that `doctor --live` leaves. It is meant to be published. */
export function writeBugReport(path: string, content: object, patient: Patient): void {
  const machine = {
    chaperone: readManifest().version,
    node: process.version,
    system: `${process.platform} ${release()} ${process.arch}`,
  };
  const masked = maskValue({ machine, ...content }, maskForStrangers(patient));
  writeFileSync(path, `${JSON.stringify(masked, null, 2)}\n`, { mode: 0o600 });
}

/** Besides secrets, it hides who the user is. */
function maskForStrangers({ project, env, settings }: Patient): Mask {
  const user = readUserSettings({ folder: project, env, args: settings.claudeArg });
  const names = NAMES.flatMap((field) => asText(asFields(user.state.oauthAccount)[field]) ?? []);
  const [maskOwn, maskSettings] = [createMask(env, names), createMask(user.variables)];
  const home = homeFolder(env);
  return (text) => {
    const masked = maskSettings(maskOwn(text)).replace(EMAIL, MASKED);
    return home === '/' ? masked : masked.replaceAll(home, '~');
  };
}
