import { setFlagsFromString } from 'node:v8';

/**
 * V8 sizes its heap for throughput, and lets a supervisor that holds 20 MB grow past 130. For Chaperone's own
 * processes only: a program that uses the library keeps its settings. Call it after the imports, as a changed
 * flag voids the bytecode that Node has of its own modules.
 */
export function keepHeapSmall(): void {
  setFlagsFromString('--semi-space-growth-factor=1');
  setFlagsFromString('--heap-growing-percent=30');
}
