export const STYLE = `
:root {
  color-scheme: light dark;
  --page: #f4f5f7; --card: #fff; --sunken: #f4f5f7; --line: #dde1e6; --text: #1b2129; --faint: #5a6572;
  --good: #15733a; --bad: #c0262d; --warn: #8f5700; --info: #2459b8; --alarm: #8a36c2;
  --mono: ui-monospace, SFMono-Regular, Menlo, Consolas, "DejaVu Sans Mono", monospace;
}
@media (prefers-color-scheme: dark) {
  :root {
    --page: #0f1216; --card: #181c22; --sunken: #11151a; --line: #2c333c; --text: #e3e8ee; --faint: #97a2af;
    --good: #56cf80; --bad: #ff8585; --warn: #e9b44f; --info: #82b1ff; --alarm: #d0a0ff;
  }
}
.pass, .good { --tone: var(--good); }
.fail, .bad { --tone: var(--bad); }
.timeout, .warn, .warning { --tone: var(--warn); }
.escalate { --tone: var(--alarm); }
.info { --tone: var(--info); }
.plain { --tone: var(--faint); }

body { margin: 0; background: var(--page); color: var(--text); font: 15px/1.5 system-ui, sans-serif; }
main { display: grid; grid-template-columns: minmax(0, 1fr); gap: 16px; max-width: 1360px; margin: auto; padding: 24px; }
header, section, .figures > div {
  background: var(--card); border: 1px solid var(--line); border-radius: 10px; padding: 16px 20px;
  min-width: 0; overflow-wrap: anywhere;
}
h1 { margin: 0; font-size: 20px; line-height: 1.3; }
h2 { margin: 0 0 10px; font-size: 15px; }
h2 small { margin-left: 6px; font-size: 13px; font-weight: 400; }
small, time, dt, .note, .aside, .headline code { color: var(--faint); }
dl, dd { margin: 0; }
code, pre { font: 13px/1.5 var(--mono); }
section > pre, details > pre, dd > pre, #last-screen pre {
  margin: 0; padding: 10px 12px; max-height: 520px; overflow: auto; white-space: pre-wrap;
  background: var(--sunken); border-radius: 6px;
}
.note { margin: 8px 0; font-size: 13px; }
.aside { margin-left: auto; float: right; font-size: 13px; white-space: nowrap; }
.tag, .warning { background: color-mix(in srgb, var(--tone) 12%, transparent); border-radius: 6px; }
.tag { padding: 1px 8px; color: var(--tone); font-size: 12px; font-weight: 600; text-align: center; }

.headline { display: flex; align-items: center; gap: 12px 20px; }
.headline p { margin: 2px 0 0; }
#verdict {
  flex: none; padding: 8px 18px; border-radius: 8px; background: var(--tone); color: var(--card);
  font-size: 22px; letter-spacing: 0.04em;
}
.warning { margin: 12px 0 0; padding: 8px 12px; }
.warning b { margin-right: 4px; color: var(--tone); }
header .facts { margin-top: 12px; }
.facts > div { display: grid; grid-template-columns: 110px minmax(0, 1fr); align-items: baseline; padding: 3px 0; }
.command { user-select: all; }
.figures { display: flex; flex-wrap: wrap; gap: 16px; }
.figures > div { flex: auto; padding: 10px 20px; }
.figures dt { font-size: 13px; }
.figures dd { font-weight: 600; }

.playback { display: grid; grid-template-columns: minmax(0, 2fr) minmax(0, 3fr); gap: 16px; }
#timeline { display: flex; flex-direction: column; }
#timeline ol { flex: 1 1 0; min-height: 280px; margin: 0 -8px; padding: 0; overflow: auto; list-style: none; }
#timeline button {
  display: grid; grid-template-columns: 38px 80px minmax(0, 1fr); align-items: baseline; gap: 8px; width: 100%;
  padding: 5px 8px; border: 0; border-radius: 6px; background: none; color: inherit;
  font: inherit; font-size: 13px; text-align: left; user-select: text;
}
#timeline [data-seek] { cursor: pointer; }
#timeline [data-seek]:hover { background: var(--sunken); }
#timeline [aria-current] { background: var(--sunken); box-shadow: inset 0 0 0 1px var(--info); }
#timeline .tag { padding-inline: 0; white-space: nowrap; }
#timeline button small { display: block; font-size: 12px; }
time { font-variant-numeric: tabular-nums; white-space: nowrap; }
#player { overflow-wrap: normal; }
#player .ap-overlay-start .ap-play-button { display: none; }
.asciinema-player-theme-chaperone { --term-color-background: #0c0f13; --term-color-foreground: #dde3ea; }

summary { padding: 4px 0; cursor: pointer; }
.rows { margin: 0; padding: 0; list-style: none; }
.rows li { display: flex; align-items: baseline; gap: 10px; padding: 3px 0; }
.rows .tag { flex: none; width: 60px; }
ins { color: var(--good); text-decoration: none; }
del { color: var(--bad); text-decoration: none; }
.patch span { display: block; }
.patch .added { background: color-mix(in srgb, var(--good) 16%, transparent); }
.patch .deleted { background: color-mix(in srgb, var(--bad) 16%, transparent); }
.patch .hunk { color: var(--info); }
.patch .file { font-weight: 700; }
.patch .file:not(:first-child) { margin-top: 12px; }

@media (max-width: 900px) {
  main { padding: 12px; }
  .headline { flex-wrap: wrap; }
  .playback { grid-template-columns: minmax(0, 1fr); }
}
`;
