// The build defines this, so that printing the version reads no file.
declare const PROOFLOOP_VERSION: string | undefined;

export const VERSION: string = typeof PROOFLOOP_VERSION === 'string' ? PROOFLOOP_VERSION : 'source';
