// The script of report.html. Everything but the replay can be read without it.

import { openReplay } from './replay.js';
import { openTimeline } from './timeline.js';

for (const command of document.querySelectorAll('.command')) addCopyButton(command);

document.addEventListener('click', ({ target }) => {
  const link = (target as Element).closest<HTMLAnchorElement>('a[href^="#"]');
  const destination = link && document.getElementById(link.hash.slice(1));
  if (destination instanceof HTMLDetailsElement) destination.open = true;
  if (destination instanceof HTMLInputElement) destination.click();
});

addEventListener('beforeprint', () => {
  for (const details of document.querySelectorAll('details')) details.open = true;
});

const replay = openReplay();
const timeline = openTimeline((moment) => replay?.show(moment));
replay?.onMove(timeline.follow);

function addCopyButton(command: Element): void {
  const button = Object.assign(document.createElement('button'), { className: 'button', textContent: 'Copy' });
  button.ariaLive = 'polite';
  button.addEventListener('click', async () => {
    getSelection()?.selectAllChildren(command);
    try {
      await navigator.clipboard.writeText(command.textContent);
      button.textContent = 'Copied';
    } catch (error) {
      // The browser may refuse, and a page that is not served securely has no clipboard.
      if (navigator.clipboard && !(error instanceof DOMException)) throw error;
      button.textContent = 'Selected: now copy it';
    }
  });
  command.after(button);
}
