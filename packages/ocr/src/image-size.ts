import { createLimitError, OccamError } from "@occam/core/backend";

/** A small file can declare any size, and Tesseract keeps several copies of the pixels. */
const MAX_PIXELS = 50_000_000;

export const createBrokenImageError = (cause: string) =>
  new OccamError("extraction_failed", `The image is corrupt or truncated: ${cause}. Get another copy.`, {
    reason: "image_broken",
  });

/** Throws an `OccamError` if the image's header is corrupt, or declares more pixels than the limit. */
export async function assertImageSize(image: Uint8Array): Promise<void> {
  const { imageSize } = await import("image-size");
  let size: ReturnType<typeof imageSize>;
  try {
    size = imageSize(image);
  } catch (error) {
    throw createBrokenImageError((error as Error).message);
  }
  if (size.width * size.height > MAX_PIXELS) throw createLimitError("ocr_pixels", MAX_PIXELS, "pixels");
}
