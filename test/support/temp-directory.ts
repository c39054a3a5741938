import { mkdtempSync } from "node:fs";
import { homedir } from "node:os";
import { join } from "node:path";

/** Creates an empty directory under the test file's temporary home, which is deleted after the file's tests. */
export const createTempDirectory = () => mkdtempSync(join(homedir(), "folder-"));
