import { execFileSync } from "node:child_process";
import { copyFileSync, mkdirSync, rmSync } from "node:fs";
import { join } from "node:path";
import { CompilerState, Extractor, ExtractorConfig } from "@microsoft/api-extractor";
import { packages, root, tscPath } from "./workspace.mjs";

const emitted = join(root, ".cache/types");
const getEntryPath = (path, name) => join(emitted, path, "src", `${name}.d.ts`);

/** Writes one `.d.ts` for each public module. */
export function rollUpDeclarations({ check, update }) {
  rmSync(emitted, { recursive: true, force: true });
  const flags = ["--emitDeclarationOnly", "--outDir", emitted, "--tsBuildInfoFile", join(emitted, "tsbuildinfo")];
  // Checking is the job of `npm run typecheck`; here it would only slow every git install.
  execFileSync(process.execPath, [tscPath, ...flags, "--noCheck"], { cwd: root, stdio: ["ignore", 2, 2] });

  for (const { path, directory, modules } of packages) {
    // api-extractor takes whatever lies under this manifest as the package's own.
    copyFileSync(join(directory, "package.json"), join(emitted, path, "package.json"));
    if (update && modules.length > 0) mkdirSync(join(directory, "api"), { recursive: true });
    const additionalEntryPoints = modules.map((name) => getEntryPath(path, name));
    let compilerState;
    for (const name of modules) {
      const config = createExtractorConfig(path, name, check || update);
      compilerState ??= CompilerState.create(config, { additionalEntryPoints });
      const { succeeded } = Extractor.invoke(config, {
        compilerState,
        localBuild: !check,
        messageCallback: (message) => {
          message.handled = message.logLevel === "info";
        },
      });
      if (!succeeded) throw new Error(`The API of ${path} (${name}) changed or is broken. Run: npm run api:update`);
    }
  }
}

function createExtractorConfig(path, name, withReport) {
  const entry = getEntryPath(path, name);
  const compilerOptions = { module: "nodenext", lib: ["esnext"], types: ["node"], skipLibCheck: true, strict: true };
  const configObjectFullPath = join(root, "api-extractor.json");
  const defaults = ExtractorConfig.loadFile(configObjectFullPath);
  return ExtractorConfig.prepare({
    configObjectFullPath,
    packageJsonFullPath: join(emitted, path, "package.json"),
    configObject: {
      ...defaults,
      mainEntryPointFilePath: entry,
      compiler: { overrideTsconfig: { compilerOptions, files: [entry] } },
      dtsRollup: { enabled: true, untrimmedFilePath: join(root, path, "dist", `${name}.d.ts`) },
      apiReport: { ...defaults.apiReport, enabled: withReport, reportFileName: name },
    },
  });
}
