import { expect, test } from "vitest";
import { parseAnswer, startSite } from "../../../../../test/adapters/support.js";
import { createToolbox } from "../toolbox.js";

test("occam_cite returns a citation that verifies, or quote_not_found", async () => {
  const { client, origin } = await startSite();
  const { call } = createToolbox({ client });
  const { text, result } = await call("occam_cite", { url: `${origin}/`, quote: "Bicycles  travel free" });
  expect(parseAnswer(text).bodies[0]).toContain(`${origin}/#:~:text=`);
  expect(result.quote).toBe("Bicycles travel free");
  expect((await client.verify(result)).verdict).toBe("citation_verified");
  const absent = await call("occam_cite", { url: `${origin}/`, quote: "Bicycles cost extra" });
  expect(absent.result.failure.code).toBe("quote_not_found");
});
