import { writeFileSync } from 'node:fs';
import { release } from 'node:os';
import type { AgentDoctor } from '../../../agent/adapter.js';
import { homeFolder } from '../../../config/folders.js';
import { readManifest } from '../../../config/package.js';
import { createMask, MASKED, type Mask, maskValue } from '../../../core/mask.js';
import type { Patient } from '../../../core/remark.js';

const EMAIL = /[\w.+-]{1,64}@[\w-]{1,63}(?:\.[\w-]{1,63})*\.[a-z]{2,24}/gi;

/** Writes the one file that `doctor --live` leaves. It is meant to be published. */
export function writeBugReport(path: string, content: object, patient: Patient, doctor: AgentDoctor): void {
  const machine = {
    chaperone: readManifest().version,
    node: process.version,
    system: `${process.platform} ${release()} ${process.arch}`,
  };
  const masked = maskValue({ machine, ...content }, maskForStrangers(patient, doctor));
  writeFileSync(path, `${JSON.stringify(masked, null, 2)}\n`, { mode: 0o600 });
}

/** Besides secrets, it hides who the user is. */
function maskForStrangers(patient: Patient, doctor: AgentDoctor): Mask {
  const { env } = patient;
  const { names = [], variables = {} } = doctor.privateParts?.(patient) ?? {};
  const [maskOwn, maskSettings] = [createMask(env, names), createMask(variables)];
  const home = homeFolder(env);
  return (text) => {
    const masked = maskSettings(maskOwn(text)).replace(EMAIL, MASKED);
    return home === '/' ? masked : masked.replaceAll(home, '~');
  };
}
