#!/usr/bin/env node
import { VERSION } from '../model/version.js';

const args = process.argv.slice(2);

if (args.length === 1 && (args[0] === '--version' || args[0] === '-V')) {
  console.log(VERSION);
} else {
  const { runProgram } = await import('./program.js');
  await runProgram(args);
}
