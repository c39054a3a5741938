import { rmSync } from "node:fs";
import { join } from "node:path";
import { setTimeout } from "node:timers/promises";
import { expect, test } from "vitest";
import { createLocalClient } from "../../../../test/support/client.js";
import { createPlaybook, getWarnings, writeTestFile } from "../../../../test/support/playbooks.js";
import { createTempDirectory } from "../../../../test/support/temp-directory.js";

function createTiers(config = {}) {
  const [local, user] = [join(createTempDirectory(), "marées locales"), createTempDirectory()];
  const occam = createLocalClient({ playbooksLocalRoot: local, playbooksUserRoot: user, ...config });
  return { local, user, occam, idFor: async (host) => (await occam.resolvePlaybook(host)).playbookId };
}

test("the highest tier wins, and lower tiers supply its missing fields", async () => {
  const hosts = ["arxiv.org"];
  const configured = createPlaybook({ id: "given", hosts, extract: {}, agent_notes: "Given." });
  const { local, user, occam } = createTiers({ playbooks: [configured] });
  writeTestFile(
    user,
    "a.json",
    createPlaybook({ id: "user", hosts, routing: { preferred_backend: "HTTP" }, agent_notes: "No." }),
  );
  const path = writeTestFile(
    local,
    "a.json",
    createPlaybook({ id: "local", hosts, extract: { contentSelectors: [] } }),
  );
  expect(await occam.resolvePlaybook("https://arxiv.org/abs/1")).toMatchObject({
    playbookId: "local",
    provenance: "local",
    sourcePath: path,
    contentSelectors: ["article"],
    preferredBackend: "http",
    agentNotes: "Given.",
    pageClass: "paper",
    signature: { present: false, status: "unsigned" },
  });
  rmSync(path);
  expect(await occam.resolvePlaybook("arxiv.org")).toMatchObject({ playbookId: "given", provenance: "user" });
  expect((await occam.resolvePlaybook("store.steampowered.com")).provenance).toBe("community");
  expect((await occam.resolvePlaybook("de.wikipedia.org")).provenance).toBe("seed");
});

test("a host matches its subdomains in any spelling, and the most specific wins", async () => {
  const hosts = {
    site: "WWW.Tides.example",
    docs: "docs.tides.example",
    port: "tides.example:81",
    idn: "marées.example",
  };
  const { idFor: resolveId, occam } = createTiers({
    playbooks: Object.entries(hosts).map(([id, host]) => createPlaybook({ id, hosts: [host] })),
  });
  const requestedHosts = ["tides.example", "http://a.b.TIDES.example./x", "v2.docs.tides.example", "tides.example:81"];
  expect(await Promise.all([...requestedHosts, "www.marées.example"].map(resolveId))).toEqual([
    "site",
    "site",
    "docs",
    "port",
    "idn",
  ]);
  expect(await occam.resolvePlaybook("https://me:secret@riptides.example/")).toMatchObject({
    url: "https://riptides.example/",
    failure: { code: "playbook_not_found" },
    agentMeta: { decisions: [{ action: "continue" }] },
  });
  expect((await occam.resolvePlaybook("not a host")).failure.code).toBe("invalid_arguments");
  expect((await occam.resolvePlaybook("tides.example", { schemaVersion: "1.1" })).schemaVersionWarning).toMatch("1.1");
});

test("warns about an invalid file, and loads the others in any common encoding", async () => {
  const { user, occam, idFor: resolveId } = createTiers();
  const buildJson = (id) => `\uFEFF${JSON.stringify(createPlaybook({ id, hosts: [` ${id}.example `] }), null, 2)}\n`;
  writeTestFile(user, "Windows.JSON", buildJson("crlf").replaceAll("\n", "\r\n"));
  writeTestFile(user, "wide.json", Buffer.from(buildJson("wide"), "utf16le"));
  writeTestFile(user, "._wide.json", "\0");
  const broken = writeTestFile(user, "broken.json", '{\n  "id": "x",\n}');
  const secret = writeTestFile(
    user,
    "secret.json",
    createPlaybook({ hosts: ["secret.example"], headers: { Cookie: "sid=1" } }),
  );
  expect(await Promise.all(["crlf.example", "wide.example", "secret.example"].map(resolveId))).toEqual([
    "crlf",
    "wide",
    undefined,
  ]);
  expect(getWarnings(await occam.resolvePlaybook("crlf.example"))).toEqual([
    `playbook_ignored: ${broken}: The playbook is not valid JSON at line 3, column 1.`,
    `playbook_ignored: ${secret}: The key headers.Cookie is not allowed: store secrets in a session profile.`,
  ]);
});

test("warns about a missing user directory and an invalid configured playbook", async () => {
  const occam = createLocalClient({ playbooksUserRoot: join(createTempDirectory(), "typo"), playbooks: [{ id: "x" }] });
  expect(getWarnings(await occam.resolvePlaybook("arxiv.org"))).toEqual([
    "playbook_ignored: playbooks[0]: schema_version is missing.",
    expect.stringMatching(/typo: The directory cannot be read \(ENOENT\)/),
  ]);
});

test.each([0, 40])("reloads a changed file among %i other files", async (otherFileCount) => {
  const { local, idFor: resolveId } = createTiers();
  expect(await resolveId("a.example")).toBeUndefined();
  for (let n = 0; n < otherFileCount; n++)
    writeTestFile(local, `${n}.json`, createPlaybook({ hosts: [`${n}.other.example`] }));
  for (const id of ["one", "two", "six", "ten"]) {
    writeTestFile(local, "a.json", createPlaybook({ id, hosts: ["a.example"] }));
    // Covers a change within the timestamp resolution and one after it.
    if (id !== "one") await setTimeout(id === "two" ? 0 : 50);
    expect(await resolveId("a.example")).toBe(id);
  }
  writeTestFile(local, "a.json", createPlaybook({ id: "moved", hosts: ["b.example"] }));
  await expect.poll(() => resolveId("b.example"), { timeout: 10_000 }).toBe("moved");
});

test("mutating a result does not mutate the cached playbook", async () => {
  const { occam } = createTiers();
  (await occam.resolvePlaybook("https://arxiv.org/abs/1")).knowledgeSchema.title.selector = "changed";
  expect((await occam.resolvePlaybook("https://arxiv.org/abs/1")).knowledgeSchema.title.selector).toMatch("citation");
});
