#!/usr/bin/env node
import module from 'node:module';
import { VERSION } from '../model/version.js';

const args = process.argv.slice(2);

if (args.length === 1 && (args[0] === '--version' || args[0] === '-V')) {
  console.log(VERSION);
} else {
  // Compiling our code is a fifth of a short run. Node 22 and later can keep the result.
  (module as { enableCompileCache?(): void }).enableCompileCache?.();
  const { runProgram } = await import('./program.js');
  await runProgram(args);
}
