/** Runs in the page, after asciinema-player: starts the replay, and makes the timeline steer it. */
export const SCRIPT = String.raw`
{
  const stage = document.getElementById('player');
  const { cols, rows, skipped } = stage.dataset;
  const bytes = Uint8Array.from(atob(document.getElementById('recording').textContent), (byte) => byte.charCodeAt(0));
  const events = new TextDecoder().decode(bytes).split('\n').flatMap((line) => {
    try {
      const [time, kind, data] = JSON.parse(line);
      return time >= skipped && typeof data === 'string' ? [[time - skipped, kind, data]] : [];
    } catch {
      return [];
    }
  });
  const end = events.at(-1)?.[0] ?? 0;
  const player = AsciinemaPlayer.create(
    { data: [{ version: 2, width: Number(cols), height: Number(rows) }, ...events] },
    stage,
    { preload: true, controls: true, fit: 'width', theme: 'chaperone' },
  );
  document.getElementById('last-screen').hidden = true;

  const show = async (entry) => {
    document.querySelector('[aria-current]')?.removeAttribute('aria-current');
    entry.setAttribute('aria-current', 'true');
    await player.pause();
    await player.seek(Math.min(Number(entry.dataset.seek), end));
  };
  const entries = [...document.querySelectorAll('[data-seek]')];
  for (const entry of entries) {
    entry.addEventListener('click', () => {
      stage.scrollIntoView({ block: 'nearest' });
      show(entry);
    });
  }
  const list = document.querySelector('#timeline ol');
  list.scrollTop = list.scrollHeight;
  if (entries.length > 0) show(entries.at(-1));
}
`;
