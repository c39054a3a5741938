// Biome's `noImportCycles` finds cycles between files.
import { readdirSync, readFileSync } from "node:fs";
import { isBuiltin } from "node:module";
import { join, posix } from "node:path";
import { expect, test } from "vitest";
import { packages, readManifest, root } from "../scripts/workspace.mjs";

const IMPORT = /(?:^(?:(?:import|export) .*|\}) from |^import |\bimport(?:\.meta\.resolve)?\()"([^"]+)"/gm;

/**
 * Per package, a directory imports only from those before it. A top-level file that is not listed is an entry point,
 * which may import anything.
 */
const LAYERS = {
  "@occam/core": `block,document,failure,validation,config,url,hash scheduling ranking storage net sessions backends html classify
    select markdown formats structured shape receipt playbooks search workers pipeline sitemap crawl batch site-index
    operations client-types client tools`,
  "@occam/browser": "in-page proxy chromium render actions pagination",
  "@occam/queue": "redis worker",
  "@occam/cli": "io formatters commands",
  "@occam/server": "http firecrawl jobs routes",
};

function listImports(directory: string) {
  const files = readdirSync(join(directory, "src"), { recursive: true, encoding: "utf8" });
  return files
    .filter((file) => /(?<!\.test)\.ts$/.test(file))
    .flatMap((file) => {
      const matches = readFileSync(join(directory, "src", file), "utf8").matchAll(IMPORT);
      return Array.from(matches, ([, specifier]) => ({ file: file.replaceAll("\\", "/"), specifier }));
    });
}

test.each(packages)("imports in $manifest.name follow the order of its layers", ({ directory, manifest }) => {
  const layers = (LAYERS[manifest.name] ?? "").split(/\s+/).map((layer) => layer.split(","));
  const getLayerIndex = (path: string) => {
    const [name, child] = path.split("/");
    const index = layers.findIndex((layer) => layer.includes(name.replace(/\.[jt]s$/, "")));
    if (child) expect(index, `${name}/ is missing from LAYERS`).not.toBe(-1);
    return index === -1 ? layers.length : index;
  };
  const violations = listImports(directory)
    .filter(({ specifier }) => /^\..*\.js$/.test(specifier))
    .map(({ file, specifier }) => [file, posix.join(posix.dirname(file), specifier)])
    .filter(([from, to]) => getLayerIndex(to) > getLayerIndex(from));
  expect(violations.map((pair) => pair.join(" → "))).toEqual([]);
});

test.each(packages)("$manifest.name lists exactly what it imports", ({ directory, manifest }) => {
  const imported = listImports(directory)
    .filter(({ specifier }) => !specifier.startsWith(".") && !isBuiltin(specifier))
    .map(({ specifier }) => specifier.match(/^(?:@[^/]+\/)?[^/]+/)[0]);
  const listed = Object.keys({ ...manifest.dependencies, ...manifest.peerDependencies, ...manifest.devDependencies });
  // An optional package may be loaded by a name that the compiler cannot see.
  const optional = Object.keys(manifest.peerDependenciesMeta ?? {});
  expect(new Set(listed.map((name) => name.replace("@types/", "")))).toEqual(new Set([...imported, ...optional]));
});

test("the root manifest repeats the packages' dependencies, since a git install gets only those", () => {
  const listThirdParty = ({ dependencies = {} }) =>
    Object.entries(dependencies).flatMap(([name, range]) => (name.startsWith("@occam/") ? [] : `${name}@${range}`));
  const expected = packages.flatMap(({ manifest }) => listThirdParty(manifest));
  expect(new Set(listThirdParty(readManifest(root)))).toEqual(new Set(expected));
});
