import { describe, expect, it } from "vitest";
import { extractQueryTerms, matchesQuery, scoreTexts } from "./bm25.js";

function findBestMatch(query: string, texts: string[]): string | undefined {
  const scores = scoreTexts(query, texts).map(({ score }) => score);
  return Math.max(...scores) > 0 ? texts[scores.indexOf(Math.max(...scores))] : undefined;
}

describe("scoreTexts", () => {
  it.each([
    ["an inflection", "retrying connections", "It retries each connection."],
    ["a camel-case identifier", "max retries", "Set maxRetries to 3."],
    ["a snake-case identifier", "maxRetries", "Set MAX_RETRIES to 3."],
    ["an acronym in an identifier", "http", "Use XMLHttpRequest."],
    ["a URL path", "rate limits", "/docs/rate-limit.html"],
    ["a word typed without accents", "resume", "Send a résumé."],
    ["a German compound", "Kündigung", "Die Kündigungsfrist beträgt drei Monate."],
    ["a word with soft hyphens", "Bevölkerung", "Die Bevöl\u00adke\u00adrung wächst."],
    ["a Russian case ending", "доставка", "Стоимость доставки указана ниже."],
    ["Japanese", "東京の天気は", "明日の東京は天気が良いです。"],
    ["Chinese", "如何安装软件", "请先下载并安装这个软件。"],
    ["Korean with a particle", "가격", "가격은 만 원입니다."],
    ["a query of stop words", "The Who", "Who played next?"],
  ])("finds %s", (_, query, text) => {
    expect(findBestMatch(query, ["Nothing of interest here.", text, "今日は雨。"])).toBe(text);
  });

  it("ranks a rare term above a common one, however often that is repeated", () => {
    const texts = ["server server server server", "server timeout", "a server", "the server"];
    expect(findBestMatch("server timeout", texts)).toBe("server timeout");
  });

  it("ranks adjacent terms higher", () => {
    const texts = ["rate of the old and new limit", "of the old and new rate limit"];
    expect(findBestMatch("rate limit", texts)).toBe(texts[1]);
  });

  it("weights a common verb below a content word", () => {
    expect(findBestMatch("get refund", ["get it", "refund it", "refund that"])).toBe("refund it");
  });

  it("does not match a short word inside a longer one, or one number with another", () => {
    expect(findBestMatch("port 2024", ["An important report from 20245."])).toBeUndefined();
  });

  it("reports term coverage, and accepts empty input", () => {
    expect(scoreTexts("what is the red apple", ["apples", ""]).map(({ coverage }) => coverage)).toEqual([0.5, 0]);
    expect(scoreTexts("???", ["text"])).toMatchObject([{ score: 0, coverage: 0 }]);
    expect(scoreTexts("word", [])).toEqual([]);
  });

  it("removes stop words from the query", () => {
    expect(extractQueryTerms("How do I install the plugins?")).toEqual(["instal", "plugin"]);
  });
});

describe("matchesQuery", () => {
  it.each([
    ["rate limit", "Limits on the rate of calls", true],
    ["rate limit", "The exchange rate", false],
    ["retry backoff jitter", "Retries use backoff.", true],
    ["retry backoff jitter delay", "Retries use backoff.", false],
    ["???", "Anything", false],
  ])("%s in %s is %s", (query, text, matched) => {
    expect(matchesQuery(query, text)).toBe(matched);
  });
});
