export const UNSUPPORTED: Record<string, string> = {};
