import * as z from "zod";
import { type Block, joinBlocks } from "../block.js";
import { OccamError } from "../failure.js";
import { computeShortHash } from "../hash.js";
import { assertNoConflicts, type ShapeOptions, SIDE_FLAGS, shapeFields } from "./options.js";

/** A position in `ReadingPlan.order`: `step` is the span's index, and `offset` a character offset in it. */
export interface CursorPosition {
  step: number;
  offset: number;
}

/** The options that determine `ReadingPlan.order`. A position is invalid if they change. */
const ORDERING_OPTIONS = ["focusQuery", "section", "contentSelectors", "fitMarkdown"] as const;
const FLAGS = ["fitMarkdown", ...SIDE_FLAGS] as const;
const CURSOR_PATTERN = /^([0-9a-f]{12})((?:\.[0-9a-z]{0,11}){5})(?:\.([\w-]+))?(?:~[\w-]+)?$/;

/** The start position, and the call's options with the cursor's as defaults. */
export interface ResolvedCursor {
  options: ShapeOptions;
  start: CursorPosition;
  /** `computeFingerprint` of the page that produced the cursor. */
  pageFingerprint?: string;
}

const fingerprints = new WeakMap<readonly Block[], string>();

/** Memoized, since each cursor call needs it. */
export function computeFingerprint(blocks: readonly Block[]): string {
  return fingerprints.getOrInsertComputed(blocks, () => computeShortHash(joinBlocks(blocks)).slice(0, 12));
}

/** A cursor is self-contained, so it is valid in another process. */
export function encodeCursor(pageFingerprint: string, { step, offset }: CursorPosition, options: ShapeOptions): string {
  const flags = FLAGS.reduce((bits, name, i) => (options[name] ? bits | (1 << i) : bits), 0);
  const numbers = [step, offset, flags, options.chunkTokens, options.maxTokens].map((n) => (n ? n.toString(36) : ""));
  const texts = [options.focusQuery, options.section, options.contentSelectors, options.fragment];
  const input = texts.slice(0, texts.findLastIndex(Boolean) + 1);
  const tail = input.length > 0 ? [Buffer.from(JSON.stringify(input)).toString("base64url")] : [];
  return [pageFingerprint, ...numbers, ...tail].join(".");
}

/** Validates the options without the page, so that an invalid call fails before any request. Throws an `OccamError`. */
export function resolveCursor(input: ShapeOptions): ResolvedCursor {
  if (input.cursor === undefined) {
    assertNoConflicts(input);
    return { options: input, start: { step: 0, offset: 0 } };
  }
  const { options: stored, ...position } = decodeCursor(input.cursor);
  const hasChanged = (name: (typeof ORDERING_OPTIONS)[number]) =>
    String(input[name] || "") !== String(stored[name] || "");
  const changed = ORDERING_OPTIONS.find((name) => input[name] !== undefined && hasChanged(name));
  if (changed) {
    throw new OccamError(
      "invalid_arguments",
      `${changed}: expected the value in cursor (${JSON.stringify(stored[changed]) ?? "unset"}), received ${JSON.stringify(input[changed])}. Omit ${changed} or cursor.`,
    );
  }
  const providedEntries = Object.entries(input).filter(([, value]) => value !== undefined);
  const options = { ...stored, ...Object.fromEntries(providedEntries), fragment: stored.fragment };
  assertNoConflicts(options);
  return { options, ...position };
}

export function createCursorError(cursor = ""): OccamError {
  const received = JSON.stringify(cursor.length > 80 ? `${cursor.slice(0, 80)}…` : cursor);
  return new OccamError(
    "invalid_arguments",
    `cursor: expected the unchanged nextCursor of a result, received ${received}.`,
  );
}

function decodeCursor(cursor: string): ResolvedCursor {
  const [, pageFingerprint, numbers, tail] = CURSOR_PATTERN.exec(cursor.trim()) ?? [];
  if (!numbers) throw createCursorError(cursor);
  const [, step = 0, offset = 0, flags = 0, chunkTokens, maxTokens] = numbers
    .split(".")
    .map((digits) => (digits ? Number.parseInt(digits, 36) : undefined));
  try {
    const texts: unknown[] = tail ? JSON.parse(Buffer.from(tail, "base64url").toString()) : [];
    const [focusQuery, section, contentSelectors, fragment] = texts.map((text) => text ?? undefined);
    const switches = Object.fromEntries(FLAGS.map((name, i) => [name, (flags & (1 << i)) !== 0]));
    const stored = { ...switches, chunkTokens, maxTokens, focusQuery, section, contentSelectors, fragment };
    const options = z.object({ ...shapeFields, fragment: z.string().optional() }).parse(stored);
    return { options, start: { step, offset }, pageFingerprint };
  } catch {
    throw createCursorError(cursor);
  }
}
