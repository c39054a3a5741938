import { promisify } from "node:util";
import { deflate, inflate } from "node:zlib";

export const compressJson = (value: unknown): Promise<Buffer> => promisify(deflate)(JSON.stringify(value));

export const decompressJson = async <T>(compressed: Buffer): Promise<T> =>
  JSON.parse((await promisify(inflate)(compressed)).toString());
