import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { writeAtomically } from '../../system/files.js';
import { type Ruling, readRulings } from './rulings.js';

const FORMAT_VERSION = 1;

/** The judge's earlier rulings, one file for each question's digest. It only saves calls, so it never fails. */
export class RulingCache {
  private readonly folder: string;

  constructor(projectRoot: string) {
    this.folder = join(projectRoot, '.proofloop', 'cache', 'judge');
  }

  read(digest: string, count: number): Ruling[] | undefined {
    try {
      const entry = JSON.parse(readFileSync(this.pathOf(digest), 'utf8'));
      if (entry.formatVersion !== FORMAT_VERSION || entry.digest !== digest) return undefined;
      const read = readRulings(entry, count);
      return 'rulings' in read ? read.rulings : undefined;
    } catch {
      return undefined;
    }
  }

  write(digest: string, criteria: readonly Ruling[]): void {
    try {
      writeAtomically(this.pathOf(digest), JSON.stringify({ formatVersion: FORMAT_VERSION, digest, criteria }));
    } catch {
      // The project may be read-only, and the ruling stands without a copy.
    }
  }

  private pathOf(digest: string): string {
    return join(this.folder, `${digest.replace(':', '-')}.json`);
  }
}
