import { writeFileSync } from 'node:fs';
import { COVERAGE_PAGE, coveragePage } from './coverage-table.js';

writeFileSync(COVERAGE_PAGE, await coveragePage());
