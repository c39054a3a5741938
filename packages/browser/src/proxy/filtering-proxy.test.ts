import { once } from "node:events";
import { get } from "node:http";
import { expect, it, onTestFinished } from "vitest";
import { serveRoutes } from "../../../../test/support/server.js";
import { CredentialStore } from "./credential-store.js";
import { FilteringProxy } from "./filtering-proxy.js";
import { RequestFilter } from "./request-filter.js";

it("blocks origins that the page did not request, even if the policy allows them", async () => {
  const site = await serveRoutes({ "/": "Hello" });
  const filter = new RequestFilter({ allowPrivateUrls: true, noProxy: [] });
  const proxy = new FilteringProxy(filter, new CredentialStore([], async () => {}));
  onTestFinished(() => proxy.close());
  const address = await proxy.startListening();
  const sendRequest = () => once(get(address, { path: `${site.origin}/`, agent: false }), "response");

  await expect(sendRequest()).rejects.toThrow();
  const [, tunnel] = await once(get(address, { method: "CONNECT", path: site.host, agent: false }), "connect");
  tunnel.write(Buffer.from([0x16, 3, 1]));
  await once(tunnel.resume(), "close");
  expect(site.connections()).toBe(0);

  await filter.authorizeUrl(new URL(site.origin));
  expect((await sendRequest())[0].statusCode).toBe(200);
});
