export { type TesseractOptions, tesseractOcr } from "./engine.js";
