import { expect, test } from 'vitest';
import { decodeForeignText, decodeText } from '../../src/system/decode-text.js';

const TEXT = 'a: 請\r\nb: é\r\n';
const utf16 = (text: string) => Buffer.from(text, 'utf16le');

test.each([
  ['UTF-8', Buffer.from(TEXT)],
  ['UTF-8 with a mark', Buffer.from(`\ufeff${TEXT}`)],
  ['UTF-16LE with a mark', utf16(`\ufeff${TEXT}`)],
  ['UTF-16BE with a mark', utf16(`\ufeff${TEXT}`).swap16()],
])('reads %s', (_name, bytes) => {
  expect([decodeText('f', bytes), decodeForeignText(bytes)]).toEqual(['a: 請\nb: é\n', 'a: 請\nb: é\n']);
});

test.each([
  ['Windows-1252', Buffer.from('a\r\nb: é\r\n', 'latin1'), 'f:2: the file is not valid UTF-8'],
  ['UTF-16 without a mark', utf16('a: b\n'), 'f:1: the file is not text, or is UTF-16 without a byte-order mark'],
  ['UTF-16 that is cut short', utf16('\ufeffa\nb').subarray(0, -1), 'f:2: the file is not valid UTF-16LE'],
])('refuses %s', (_name, bytes, message) => {
  expect(() => decodeText('f', bytes)).toThrow(message);
});

test("a stray byte in another program's file does not hide the rest", () => {
  expect(decodeForeignText(Buffer.from('# ©\ntest:\n', 'latin1'))).toBe('# \ufffd\ntest:\n');
});
