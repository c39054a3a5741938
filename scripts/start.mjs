import { join } from "node:path";
import { root } from "./workspace.mjs";

// npm runs scripts in the project's root, but a file name means the directory it was typed in.
process.chdir(process.env.INIT_CWD ?? root);
if (process.argv.length === 2) process.argv.push(join(root, "examples/sample.html"));
await import("../packages/cli/dist/occam.js");
