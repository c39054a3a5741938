import type { DomWindow } from "./dom.js";

declare const window: DomWindow;

/** Runs before the scripts of every frame. A closed shadow root is displayed like any other, but cannot be read. */
export function openShadowRoots(): void {
  const { prototype } = window.Element;
  prototype.attachShadow = new Proxy(prototype.attachShadow, {
    apply: (attachShadow, element, [init]) => Reflect.apply(attachShadow, element, [{ ...init, mode: "open" }]),
  });
}
