import type { Fault, FaultKind } from '../model/fault.js';
import { escapeForRegExp } from '../model/text.js';
import type { CloneRequest } from './exchange.js';

/** Long enough to trip a tight client time-out, and short enough that a patient agent still finishes. */
export const SLOW_RESPONSE_MS = 3000;

interface ArmedFault {
  fault: Fault;
  path: RegExp;
  matches: number;
}

/** Decides which of one clone's calls in one trial go wrong. It only counts, so a rerun meets the same faults. */
export class FaultSchedule {
  private readonly armed: ArmedFault[];
  private calls = 0;

  constructor(
    faults: Fault[],
    private readonly rateLimit = Number.POSITIVE_INFINITY,
  ) {
    this.armed = faults.map((fault) => ({ fault, path: faultPathPattern(fault.path), matches: 0 }));
  }

  next(request: CloneRequest): FaultKind | undefined {
    this.calls += 1;
    if (this.calls > this.rateLimit) return 'rate-limit';
    let struck: FaultKind | undefined;
    for (const armed of this.armed) {
      const { method, kind, nth } = armed.fault;
      if ((method !== '*' && method !== request.method) || !armed.path.test(request.path)) continue;
      armed.matches += 1;
      if (nth === undefined || nth === armed.matches) struck ??= kind;
    }
    return struck;
  }
}

export function faultPathPattern(path: string): RegExp {
  if (path === '*') return /^/;
  const segments = path.replace(/\/$/, '').split('/').map(segmentPattern);
  return new RegExp(`^${segments.join('/')}/?$`, 'i');
}

function segmentPattern(segment: string): string {
  if (segment === '**' || /^\{\w+\+\}$/.test(segment)) return '.*';
  const texts = segment.split(/\{\w+\}/);
  return texts.map((text) => text.split('*').map(escapeForRegExp).join('[^/]*')).join('[^/]+');
}
