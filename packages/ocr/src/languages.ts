import { existsSync } from "node:fs";
import { createRequire } from "node:module";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { OccamError } from "@occam/core/backend";

/** The integer LSTM models in a `@tesseract.js-data` package, which are a quarter of the size of its default ones. */
const MODEL_DIRECTORY = "4.0.0_best_int";

/** The path of a language's trained data. Throws an `OccamError` with the install command if there is none. */
export function findLanguageFile(code: string, dataDirectory: string | undefined): string {
  const packageName = `@tesseract.js-data/${code}`;
  if (!/^\w+$/.test(code))
    throw new OccamError("invalid_arguments", `languages: expected a code such as "deu", received "${code}".`);
  const moduleDirectories = [import.meta.url, join(process.cwd(), "index.js")].flatMap(
    (importer) => createRequire(importer).resolve.paths(packageName) ?? [],
  );
  const directories = moduleDirectories.map((directory) => join(directory, packageName, MODEL_DIRECTORY));
  if (code === "eng")
    directories.unshift(fileURLToPath(new URL(MODEL_DIRECTORY, import.meta.resolve("@tesseract.js-data/eng"))));
  const file = (dataDirectory ? [dataDirectory, ...directories] : directories)
    .flatMap((directory) => [".traineddata", ".traineddata.gz"].map((suffix) => join(directory, code + suffix)))
    .find((path) => existsSync(path));
  if (file) return file;
  const command = `npm install ${packageName}`;
  throw new OccamError("extraction_failed", `OCR has no data for the language "${code}". Run: ${command}`, {
    reason: "ocr_language_missing",
    fix: { kind: "install_ocr_language", command, rootRequired: false },
  });
}
