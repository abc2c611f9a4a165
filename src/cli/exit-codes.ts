export const EXIT_CODES = { passed: 0, failed: 1, invalid: 2, inconclusive: 3 } as const;
