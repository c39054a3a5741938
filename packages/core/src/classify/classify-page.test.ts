import { describe, expect, it } from "vitest";
import { createArticle } from "../../../../test/support/pages.js";
import { createFramedPage, NOT_WALLS, PARTIAL, WALLS } from "../../../../test/support/walls.js";
import { parsePage } from "../html/parse-page.js";
import { classifyPage } from "./classify-page.js";

const classifyHtml = (html: string, responseInfo = {}, url = "https://ferry.example/page") =>
  classifyPage(parsePage(html, url), responseInfo);

describe("classifyPage", () => {
  it.each(Object.entries(WALLS))("detects a wall: %s", (_, { html, code, challenge }) => {
    const classification = classifyHtml(html);
    expect(classification.error?.code).toBe(code);
    if (challenge) expect(classification.getRiskFlags()).toContain(`challenge_kind:${challenge}`);
  });

  it.each(Object.entries(NOT_WALLS))("detects no wall: %s", (_, { html }) => {
    const { error, partial, accessEvidence } = classifyHtml(html);
    expect([error?.details.reason, partial]).toEqual([undefined, undefined]);
    expect(accessEvidence).toContain("usable_public_content");
  });

  it("marks a substantial text before a paywall as partial", () => {
    expect(classifyHtml(PARTIAL)).toMatchObject({ error: undefined, partial: "paywall" });
    expect(classifyHtml(PARTIAL).getRiskFlags()).toEqual(["paywall"]);
  });

  it("treats a redirect to a login URL as evidence, unless the page is an article", () => {
    const requestedUrl = "https://ferry.example/rota";
    const prompt = classifyHtml(
      createFramedPage("Welcome", "<p>Choose your crew.</p>"),
      { requestedUrl },
      "https://sso.ferry.example/",
    );
    expect(prompt.accessEvidence).toEqual(["redirected_to_login"]);
    expect(classifyHtml(createArticle(), { requestedUrl }, "https://ferry.example/help/login").error).toBeUndefined();
  });

  it("adds the URL and the headers as evidence, and never subtracts them", () => {
    const html = createFramedPage("Notice", "<p>Access is restricted.</p>");
    const response = {
      requestedUrl: "https://news.example/harbour-board-votes",
      cacheControl: "no-store",
      status: 403,
    };
    const plain = classifyHtml(html);
    const redirected = classifyHtml(html, response, "https://filter.example/blocked");
    expect(redirected.prediction.probability).toBeGreaterThan(plain.prediction.probability);
    expect(redirected.prediction.contributions).toMatchObject({
      errorStatus: 1,
      noStoreHeader: 0.3,
      redirectToOtherHost: 0.7,
      redirectToWallUrl: 1.5,
      unrelatedToUrl: 0.5,
    });
    expect(redirected.error).toBeDefined();
    expect(classifyHtml(createArticle(), response, "https://filter.example/blocked").error).toBeUndefined();
  });

  it("skips the rules that need the whole page when the body is truncated", () => {
    const { html } = WALLS["menu and footer round nothing"];
    expect(classifyHtml(html).getRiskFlags()).toContain("spa_shell");
    expect(classifyHtml(html, { truncated: true }).error).toBeUndefined();
    expect(classifyHtml(WALLS["declared teaser"].html, { truncated: true }).getRiskFlags()).toEqual([]);
    expect(classifyHtml(WALLS.cloudflare.html, { truncated: true }).challenge).toBe("js_challenge");
  });
});
