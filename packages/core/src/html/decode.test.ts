import { createMultibyteEncoder } from "@exodus/bytes/multi-byte.js";
import { createSinglebyteEncoder } from "@exodus/bytes/single-byte.js";
import { expect, test } from "vitest";
import { flattenHeaders } from "../net/headers.js";
import { decodeHtml, decodeText } from "./decode.js";

const RUSSIAN = "Паром отходит каждый час";
const WINDOWS_1251 = Buffer.from("cfe0f0eeec20eef2f5eee4e8f220eae0e6e4fbe920f7e0f1", "hex");
const concat = (...parts: (string | Buffer)[]) => Buffer.concat(parts.map((part) => Buffer.from(part)));
const LATE_META = `<script>/*${" ".repeat(5000)}*/</script><meta charset="windows-1251">`;

test("applies a meta charset after the first 1,024 bytes, unless the body is valid UTF-8", () => {
  expect(decodeHtml({ body: concat(LATE_META, WINDOWS_1251) })).toEqual({ text: LATE_META + RUSSIAN, warnings: [] });
  expect(decodeHtml({ body: concat(LATE_META, RUSSIAN) }).text).toBe(LATE_META + RUSSIAN);
});

test("keeps the charset of a repeated Content-Type", () => {
  const values = ["text/html; charset=windows-1251", "text/html"];
  for (const header of [values, values.join(", ")]) {
    const contentType = flattenHeaders({ "content-type": header })["content-type"];
    expect(decodeText({ body: WINDOWS_1251, contentType })).toEqual({ text: RUSSIAN, warnings: [] });
  }
  expect(flattenHeaders({ "content-type": [values[0], "text/plain"] })).toEqual({ "content-type": "text/plain" });
});

test("replaces only the invalid byte of undeclared UTF-8", () => {
  const english = "It’s the ferry, and it is on time. ".repeat(20);
  for (const text of [RUSSIAN.repeat(5), english])
    expect(decodeText({ body: concat(text, Buffer.of(0xa0), text) }).text).toBe(`${text}\uFFFD${text}`);
});

test.each([
  ["Shift_JIS", "938c8b9e937382cc906c8cfb", "東京都の人口"],
  ["GBK", "d6d0b9fab5c4c8cbbfda", "中国的人口"],
])("detects undeclared %s after a long ASCII prefix", (_name, hex, text) => {
  const prefix = "1,2\n".repeat(20_000);
  const body = concat(prefix, ...Array(40).fill(concat(Buffer.from(hex, "hex"), ",2\n")));
  expect(decodeText({ body })).toEqual({ text: prefix + `${text},2\n`.repeat(40), warnings: [] });
});

test("warns when the detector has too little text", () => {
  expect(decodeText({ body: Buffer.from("café", "latin1") })).toEqual({
    text: "café",
    warnings: [expect.stringMatching(/^charset_guessed: .*ISO-8859-1/)],
  });
});

const MARKUP = '<div class="the navigation"><a href="/products/and/services.html">Home</a></div>\n'.repeat(50);

test.each([
  ["windows-874", "<html>", "เรือข้ามฟากออกจากท่าทุกชั่วโมง และผู้โดยสารสามารถซื้อตั๋วได้ที่ท่าเรือ การเดินทางใช้เวลาประมาณสามสิบนาที"],
  ["windows-874", '<html lang="th-TH">', "ท่าเรือข้ามฟาก"],
  ["windows-1254", "<html>", "Vapur her saat başı iskeleden kalkıyor ve yolcular biletlerini gişeden alabilir."],
  ["windows-1251", '<html lang="en">', RUSSIAN],
  ["windows-1252", "<html>", "Home » Products, © José Müller"],
])("detects undeclared %s among English markup, after %s", (encoding, rootTag, text) => {
  const html = `${rootTag}${MARKUP}<p>${text}</p>${MARKUP}`;
  expect(decodeHtml({ body: createSinglebyteEncoder(encoding)(html) }).text).toBe(html);
});

test.each([
  ["shift_jis", "ありがとう"],
  ["gbk", "中国的人口"],
  ["euc-kr", "안녕하세요"],
])("detects five characters of undeclared %s, with a warning", (encoding, text) => {
  const body = createMultibyteEncoder(encoding)(text);
  expect(decodeText({ body })).toEqual({ text, warnings: [expect.stringMatching(/^charset_guessed/)] });
});

test("replaces only the invalid byte of undeclared Shift_JIS", () => {
  const text = "フェリーは一時間ごとに北の岸壁から出発します。".repeat(3);
  const bytes = Buffer.from(createMultibyteEncoder("shift_jis")(text));
  expect(decodeText({ body: concat(bytes, Buffer.of(0xff), bytes) }).text).toBe(`${text}\uFFFD${text}`);
});
