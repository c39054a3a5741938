#!/usr/bin/env node
import { enableCompileCache } from "node:module";

// Compiling takes longer than converting most pages. The cache applies only to modules that are imported after it.
enableCompileCache();
const { runProgram } = await import("./program.js");
// process.exit() would discard output that is still buffered for a slow pipe.
process.exitCode = await runProgram(process.argv.slice(2));
