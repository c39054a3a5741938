import { expect, it, onTestFinished, vi } from "vitest";
import { HandleRegistry } from "./handles.js";

it("expires a rank id at the next search, but not its handle", () => {
  const handles = new HandleRegistry();
  expect(handles.issueHandles(["a", "b"])[1]).toEqual({ id: "S2", handle: "H00000002" });
  handles.issueHandles(["c"]);
  expect([" s1 ", "h00000002", "https://a.example/"].map((text) => handles.resolveHandle(text))).toEqual([
    "c",
    "b",
    "https://a.example/",
  ]);
  expect(() => handles.resolveHandle("S2")).toThrow("not a result");
});

it("evicts the least recently used handle above 64, and expires all after an hour", () => {
  vi.useFakeTimers();
  onTestFinished(() => void vi.useRealTimers());
  const handles = new HandleRegistry();
  handles.issueHandles(Array.from({ length: 64 }, (_, i) => `url ${i}`));
  handles.resolveHandle("H00000001");
  handles.issueHandles(["one more"]);
  expect(handles.resolveHandle("H00000001")).toBe("url 0");
  expect(() => handles.resolveHandle("H00000002")).toThrow("expired");
  vi.advanceTimersByTime(3_600_000);
  expect(() => handles.resolveHandle("H00000001")).toThrow("expired");
});
