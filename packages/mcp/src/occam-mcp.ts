#!/usr/bin/env node
import { enableCompileCache } from "node:module";
import { Writable } from "node:stream";

// Any other output on stdout corrupts the stdio transport, so it is redirected to stderr before dependencies load.
const write = process.stdout.write.bind(process.stdout);
process.stdout.write = process.stderr.write.bind(process.stderr);
const stdout = new Writable({ decodeStrings: false, write: (chunk, encoding, done) => write(chunk, encoding, done) });
process.stdout.on("error", (error) => stdout.destroy(error));

enableCompileCache();
const { runProgram } = await import("./program.js");
process.exitCode = await runProgram(process.argv.slice(2), stdout);
