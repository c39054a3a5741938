import { createOccam, type OccamConfig } from "@occam/core";
import { onTestFinished } from "vitest";

/** A client that may fetch from loopback servers, and that closes when the current test ends. */
export function createLocalClient(config: OccamConfig = {}) {
  const occam = createOccam({ allowPrivateUrls: true, ...config });
  onTestFinished(() => occam.close());
  return occam;
}

export const createRedirect = (location: string, status = 302) => ({ status, headers: { location } });
