// A terminal gives two columns to a Chinese character or an emoji, and none to an accent, so `length` is no width.
import stringWidth from 'string-width';

export function widthOf(text: string): number {
  return stringWidth(text);
}

export function padToWidth(text: string, width: number): string {
  return text + ' '.repeat(Math.max(0, width - stringWidth(text)));
}
