import { execFile } from 'node:child_process';
import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { onTestFinished } from 'vitest';

/**
 * The real git in a folder of its own, with none of this machine's settings. It runs asynchronously, because the
 * clone that it talks to is served by this same process.
 */
export function gitClient(...settings: string[]) {
  const home = mkdtempSync(join(tmpdir(), 'proofloop-git-'));
  const folder = join(home, 'work');
  mkdirSync(folder);
  onTestFinished(() => rmSync(home, { recursive: true, force: true }));
  const env = {
    PATH: process.env.PATH,
    HOME: home,
    GIT_CONFIG_NOSYSTEM: '1',
    GIT_TERMINAL_PROMPT: '0',
    GIT_AUTHOR_NAME: 'Ada',
    GIT_AUTHOR_EMAIL: 'ada@example.com',
    GIT_COMMITTER_NAME: 'Ada',
    GIT_COMMITTER_EMAIL: 'ada@example.com',
  };
  const flags = settings.flatMap((setting) => ['-c', setting]);

  function attempt(args: string[], input?: Buffer | string): Promise<{ ok: boolean; stdout: Buffer; stderr: string }> {
    return new Promise((resolve) => {
      const options = { cwd: folder, env, encoding: 'buffer', maxBuffer: 1 << 28 } as const;
      const child = execFile('git', [...flags, ...args], options, (error, stdout, stderr) =>
        resolve({ ok: !error, stdout, stderr: stderr.toString() }),
      );
      child.stdin?.end(input);
    });
  }

  async function bytes(args: string[], input?: Buffer | string): Promise<Buffer> {
    const { ok, stdout, stderr } = await attempt(args, input);
    if (!ok) throw new Error(`git ${args.join(' ')}: ${stderr}`);
    return stdout;
  }

  const run = async (...args: string[]) => (await bytes(args)).toString().trim();

  return {
    attempt,
    bytes,
    run,
    read: (path: string) => readFileSync(join(folder, path), 'utf8'),
    /** Gives what git said when it failed. */
    async refusal(...args: string[]) {
      const { ok, stderr } = await attempt(args);
      if (ok) throw new Error(`git ${args.join(' ')} succeeded`);
      return stderr;
    },
    /** Null deletes a file. Gives the commit's SHA. */
    async commit(message: string, files: Record<string, string | Buffer | null>) {
      for (const [path, content] of Object.entries(files)) {
        mkdirSync(dirname(join(folder, path)), { recursive: true });
        if (content === null) rmSync(join(folder, path));
        else writeFileSync(join(folder, path), content);
      }
      await run('add', '--all');
      await run('commit', '--message', message);
      return run('rev-parse', 'HEAD');
    },
  };
}
