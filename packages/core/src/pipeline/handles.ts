import { LRUCache } from "lru-cache";
import { OccamError } from "../failure.js";
import { defineForkResource } from "./context.js";

export const HANDLE_TTL_S = 3600;
const MAX_HANDLES = 64;

export const isHandle = (text: string) => /^(?:S\d{1,3}|H[\dA-F]{8})$/i.test(text.trim());

/** Short identifiers of search results, which a model can pass instead of a URL. */
export class HandleRegistry {
  readonly #issued = new LRUCache<string, { url: string; expiresAt: number }>({ max: MAX_HANDLES });
  #latest: string[] = [];
  #count = 0;

  /** `urls` are in rank order. `id` is valid until the next search, and `handle` for `HANDLE_TTL_S`. */
  issueHandles(urls: readonly string[]): { id: string; handle: string }[] {
    this.#latest = urls.map((url) => {
      const handle = `H${(++this.#count).toString(16).toUpperCase().padStart(8, "0")}`;
      this.#issued.set(handle, { url, expiresAt: Date.now() + HANDLE_TTL_S * 1000 });
      return handle;
    });
    return this.#latest.map((handle, i) => ({ id: `S${i + 1}`, handle }));
  }

  /** Returns the URL of a handle, or `text` unchanged if it is not a handle. */
  resolveHandle(text: string): string {
    if (!isHandle(text)) return text;
    const name = text.trim().toUpperCase();
    const isRank = name.startsWith("S");
    const entry = this.#issued.get(isRank ? (this.#latest[Number(name.slice(1)) - 1] ?? "") : name);
    if (entry && entry.expiresAt > Date.now()) return entry.url;
    throw isRank
      ? new OccamError("unknown_handle", `${name} is not a result of the latest search.`)
      : new OccamError("stale_handle", `${name} has expired, or was never issued.`);
  }
}

export const getHandleRegistry = defineForkResource(() => new HandleRegistry());
