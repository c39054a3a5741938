import { type BatchJob, OccamError } from "@occam/core/operations";

export function assertNoSecrets({ urls, options }: Pick<BatchJob, "urls" | "options">): void {
  const hint = "Secrets are never written to Redis. Save a profile on the workers, and pass its id as sessionProfile.";
  if (options.session) throw new OccamError("invalid_arguments", `session: ${hint}`);
  const index = urls.map((text) => new URL(text)).findIndex(({ username, password }) => username || password);
  if (index >= 0) throw new OccamError("invalid_request", `URL ${index + 1} contains a user name or password. ${hint}`);
}
