import { hash } from "node:crypto";

/** Returns lowercase hex without a prefix. A string is hashed as UTF-8, without Unicode normalization. */
export const sha256 = (data: string | Uint8Array): string => hash("sha256", data);

/** The first 16 hex digits of `sha256`. */
export const computeShortHash = (data: string | Uint8Array): string => sha256(data).slice(0, 16);

/** Formats a hash as signed records store it. */
export const addHashPrefix = (hex: string): string => `sha256:${hex}`;
