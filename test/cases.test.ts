import { it } from "vitest";
import { createSharedBackend } from "./browser/support.js";
import { listCaseNames, runCase } from "./support/cases.js";

const browser = createSharedBackend();

it.for([...listCaseNames("transcode"), ...listCaseNames("crawl")])("%s", (name) => runCase(name, browser));
