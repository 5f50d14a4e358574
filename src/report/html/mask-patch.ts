import { MASKED, type Mask, PRIVATE_KEY_START } from '../../core/mask.js';

/** A whole line of a key, perhaps as a string in source code. Anything else ends the key, so no code can be hidden. */
const KEY_LINE = /^[\s"'`]*[A-Za-z\d+/=]+(?:\\n)?["'`]?(?:\s?[,;+\\])?\s*$/;
const KEY_HEADER = /^\s*(?:$|(?:Proc-Type|DEK-Info): [\w,-]+\s*$)/;

/** Masks the lines of a patch, and keeps their number. The signs before its lines would hide a key's body from `mask`. */
export function maskPatch(lines: string[], mask: Mask): string[] {
  let isInKey = false;
  return lines.map((line) => {
    const [sign, text] = [line.charAt(0), line.slice(1)];
    const isBody = isInKey && KEY_LINE.test(text);
    isInKey =
      isBody || (isInKey && KEY_HEADER.test(text)) || (PRIVATE_KEY_START.test(text) && !text.includes('-----END '));
    return isBody ? sign + MASKED : sign + mask(text);
  });
}
