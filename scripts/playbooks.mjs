// Rewrites what follows from the files in playbooks/: the community manifest, the JSON Schema, and core's own copy.
import { execFileSync } from "node:child_process";
import { createHash } from "node:crypto";
import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { createOccam, createPlaybookJsonSchema } from "@occam/core";
import { root } from "./workspace.mjs";

/** The content of each generated file, by its path from the root. Throws for a playbook that is not `ready`. */
export async function generatedFiles(directory = join(root, "playbooks")) {
  const community = await readTier(join(directory, "community"), /^(?!manifest\.json$).*\.json$/);
  const bundled = await readTier(join(directory, "bundled"), /\.seed\.json$/);
  const byFile = (tier) => Object.fromEntries(tier.map(({ file, playbook }) => [file, playbook]));
  return {
    "playbooks/community/manifest.json": {
      schema_version: "1.0",
      description: "The community playbooks. Rewrite this file with `npm run playbooks`.",
      playbooks: community.map(({ file, text, playbook: { id, hosts, schema_version } }) => {
        const sha256 = createHash("sha256").update(text.replaceAll("\r\n", "\n")).digest("hex");
        return { id, hosts, schema_version, file, sha256 };
      }),
    },
    "playbooks/playbook.schema.json": createPlaybookJsonSchema(),
    "packages/core/src/playbooks/embedded.json": { community: byFile(community), bundled: byFile(bundled) },
  };
}

async function readTier(directory, pattern) {
  const occam = createOccam();
  const files = readdirSync(directory).filter((file) => pattern.test(file));
  return Promise.all(
    files.sort().map(async (file) => {
      const text = readFileSync(join(directory, file), "utf8");
      const fault = (await occam.lintPlaybook(text)).issues.find(({ severity }) => severity !== "info");
      if (fault) throw new Error(`${join(directory, file)}: ${fault.message}`);
      const { $schema: _, ...playbook } = JSON.parse(text.trim());
      return { file, text, playbook };
    }),
  );
}

if (process.argv[1] === fileURLToPath(import.meta.url)) {
  const biome = createRequire(import.meta.url).resolve("@biomejs/biome/bin/biome");
  const format = (...paths) => execFileSync(process.execPath, [biome, "format", "--write", ...paths], { cwd: root });
  // First, because the manifest holds the hash of each file as it is committed.
  format("playbooks");
  for (const [path, content] of Object.entries(await generatedFiles())) {
    writeFileSync(join(root, path), JSON.stringify(content, undefined, 2));
    format(path);
    console.log(`Wrote ${path}`);
  }
}
