export { recognizeImage as default } from "./recognize.js";

// Tesseract and Leptonica log to the standard streams of their thread, which are piped through this one.
process.stdout.write = process.stderr.write = () => true;
