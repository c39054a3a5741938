export { runWorkerTask as default } from "./workers/worker-thread.js";
