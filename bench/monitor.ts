// Measures `chaperone monitor --once` on large databases. Run it from the repository's root, after a build.
import { execFileSync, spawnSync } from 'node:child_process';
import { mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';

const SIZES = [10_000, 100_000, 1_000_000, 3_000_000];
const REPORT_MEMORY = 'data:text/javascript,process.on("exit",()=>console.error(process.resourceUsage().maxRSS))';

/** In a process of its own, which has let go of the file by the time that it is measured. */
function fill(path: string, events: number): void {
  const sql = `${readFileSync('test/fixtures/monitor/schema.sql', 'utf8')}
    WITH RECURSIVE n(id) AS (SELECT 1 UNION ALL SELECT id + 1 FROM n WHERE id < ${events}) INSERT INTO id_seq SELECT id FROM n;
    INSERT INTO events (id, kind, tag, body, agent)
      SELECT id, 'summary', 'impl-align:' || (id % 500), 'ALIGNED after reviewing the changes of step ' || id, 'worker' FROM id_seq;
    UPDATE events SET body = 'LOOP_DETECTED' WHERE id = ${events};`;
  execFileSync(process.execPath, ['-e', "new (require('libsql'))(process.argv[1]).exec(process.argv[2])", path, sql]);
}

for (const events of SIZES) {
  const home = mkdtempSync(join(tmpdir(), 'chaperone-bench-'));
  try {
    const path = join(home, 'run.db');
    fill(path, events);
    const args = ['--import', REPORT_MEMORY, 'dist/cli.js', '-C', home, 'monitor', path, '--once'];
    const start = performance.now();
    const { stdout, stderr } = spawnSync(process.execPath, args, { env: { HOME: home }, encoding: 'utf8' });
    const seconds = (performance.now() - start) / 1000;
    if (!stdout.startsWith('problem:loop:')) throw new Error(`the last event was not reported: ${stderr}`);
    console.log(`${events} events: ${seconds.toFixed(1)} s, ${Math.round(Number(stderr) / 1024)} MB at most`);
  } finally {
    rmSync(home, { recursive: true });
  }
}
