import { decode } from "fast-png";

/** A greyscale image, one byte per pixel, by rows from the top. */
export interface Bitmap {
  width: number;
  height: number;
  pixels: Uint8Array;
}

/** Whether `image` is a PNG with 8-bit grey pixels, by its IHDR chunk. */
export const isGreyscalePng = (image: Uint8Array) => image[1] === 0x50 && image[24] === 8 && image[25] === 0;

/** Decodes a PNG that has one grey channel, of 8 bits or 1. */
export function decodeGreyscalePng(png: Uint8Array): Bitmap {
  const { width, height, depth, data } = decode(png);
  if (depth === 8) return { width, height, pixels: data as Uint8Array };
  const pixels = new Uint8Array(width * height);
  const stride = Math.ceil(width / 8);
  for (let y = 0; y < height; y++)
    for (let x = 0; x < width; x++)
      pixels[y * width + x] = ((data[y * stride + (x >> 3)] as number) << (x & 7)) & 0x80 ? 255 : 0;
  return { width, height, pixels };
}

export const encodePgm = ({ width, height, pixels }: Bitmap) =>
  Buffer.concat([Buffer.from(`P5 ${width} ${height} 255\n`), pixels]);

export function rotateClockwise({ width, height, pixels }: Bitmap): Bitmap {
  const rotated = new Uint8Array(pixels.length);
  for (let y = 0; y < height; y++)
    for (let x = 0; x < width; x++) rotated[x * height + height - 1 - y] = pixels[y * width + x] as number;
  return { width: height, height: width, pixels: rotated };
}
