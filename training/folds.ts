import { createHash } from "node:crypto";

export const FOLDS = 5;

export const getGroupFold = (group: string, folds = FOLDS) =>
  createHash("sha256").update(group).digest().readUInt32BE() % folds;

/** Pages of one site, subdomains included, always fall in the same fold. */
export function getFold(url: string, folds = FOLDS): number {
  const site = new URL(url).hostname.match(/([^.]+)\.(?:(?:co|com|org|ac|gov|or|net)\.(?=\w\w$))?[^.]+$/)?.[1] ?? url;
  return getGroupFold(site, folds);
}
