const REPEAT_AFTER_MS = 30_000;

/** Wraps a worker's `onError`, because an outage emits the same error at every reconnection attempt. */
export function suppressRepeats(onError: (error: Error) => void): (error: Error) => void {
  let last = { message: "", at: 0 };
  return (error) => {
    if (error.message === last.message && Date.now() - last.at < REPEAT_AFTER_MS) return;
    last = { message: error.message, at: Date.now() };
    onError(error);
  };
}
