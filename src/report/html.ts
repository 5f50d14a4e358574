import { createHash } from 'node:crypto';
import { createMask, type Mask } from '../core/mask.js';
import type { Result } from '../core/result.js';
import type { RunFolder } from '../journal/folders.js';
import { renderChanges } from './html/changes.js';
import { readPlayer, readReplay, renderReplay } from './html/replay.js';
import { SCRIPT } from './html/script.js';
import { STYLE } from './html/style.js';
import { renderChecks, renderDetails, renderVerdict } from './html/summary.js';
import { renderTimeline } from './html/timeline.js';
import { inertLine } from './inert.js';
import { markup } from './markup.js';
import { describeOutcome } from './phrases.js';

/** One page that needs no other file and no network. `mask` is for the patch, the one file that is stored unmasked. */
export function renderHtml(result: Result, folder: RunFolder, mask: Mask = createMask(process.env)): string {
  const player = readPlayer();
  const replay = player && readReplay(folder.recording);
  const script = replay ? `${player.script}\n${SCRIPT}` : '';
  const style = replay ? `${player.style}\n${STYLE}` : STYLE;
  return markup`<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="${securityPolicy(script, style)}">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>${result.verdict} — ${inertLine(describeOutcome(result), 100)}</title>
<link rel="icon" href="data:,">
<style>${{ source: style }}</style>
</head>
<body class="${result.verdict.toLowerCase()}">
<main>
${renderVerdict(result)}
<div class="playback">
${renderTimeline(result, folder.journal, replay)}
${renderReplay(result, replay)}
</div>
${renderChecks(result)}
${renderChanges(result.changes, folder.patch, mask)}
${renderDetails(result)}
</main>
${replay && markup`<script>${{ source: script }}</script>`}
</body>
</html>
`.source;
}

/** Only this very script and style may run. The player's terminal emulator is WebAssembly. */
function securityPolicy(script: string, style: string): string {
  return [
    "default-src 'none'",
    `script-src ${script ? `${hashOf(script)} 'wasm-unsafe-eval'` : "'none'"}`,
    `style-src ${hashOf(style)}`,
    'img-src data:',
    "base-uri 'none'",
    "form-action 'none'",
  ].join('; ');
}

function hashOf(source: string): string {
  return `'sha256-${createHash('sha256').update(source).digest('base64')}'`;
}
