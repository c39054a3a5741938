export type { OccamToolsOptions } from "@occam/core/tools";
export { createExtractionModel } from "./extraction-model.js";
export { type LoadFailure, OccamLoader, type OccamLoaderOptions, type OccamMetadata } from "./loader.js";
export { OccamRetriever, type OccamRetrieverMetadata, type OccamRetrieverOptions } from "./retriever.js";
export { occamTools } from "./tools.js";
