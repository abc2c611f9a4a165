import { mkdirSync, readdirSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { ServiceIdentity } from '../define-clone.js';

/** Where git and the services' own tools store their settings, in place of the user's home folder. */
export class ToolHome {
  /** With `socket`, each tool that can is told to send its requests there. */
  constructor(
    readonly path: string,
    private readonly services: readonly ServiceIdentity[],
    private readonly socket: string | undefined,
  ) {
    mkdirSync(path);
    this.reset();
  }

  /** The next trial must not find what this one stored. */
  reset(): void {
    for (const name of readdirSync(this.path)) rmSync(join(this.path, name), { recursive: true, force: true });
    if (!this.socket) return;
    for (const { name, tool } of this.services) {
      if (!tool?.socketSetting) continue;
      const { file, key } = tool.socketSetting;
      mkdirSync(join(this.path, name));
      writeFileSync(join(this.path, name, file), `${key}: ${JSON.stringify(this.socket)}\n`);
    }
  }
}
