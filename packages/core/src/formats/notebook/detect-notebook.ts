import type { SniffedHead } from "../sniff.js";

/** Jupyter sorts the keys, so `cells` is first. Colab and Kaggle start with the version or the metadata. */
const NOTEBOOK_START =
  /^\{\s*(?:"cells"\s*:\s*\[\s*\{[\s\S]*"(?:cell_type|attachments)"\s*:|"nbformat(?:_minor)?"\s*:|"metadata"\s*:\s*\{[\s\S]*"(?:kernelspec|language_info|colab|nbformat)"\s*:)/;

export function detectNotebook({ text, subtype, declaredType, extension }: SniffedHead): string | undefined {
  if (text[0] !== "{") return undefined;
  const isNamed = extension === "ipynb" || subtype === "ipynb" || declaredType.endsWith("ipynb+json");
  return isNamed || NOTEBOOK_START.test(text) ? "application/x-ipynb+json" : undefined;
}
