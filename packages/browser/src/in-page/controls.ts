import type { DomElement, DomWindow } from "./dom.js";

declare const window: DomWindow;

export function getLabel(element: DomElement): string {
  const text = element.textContent?.trim() ?? "";
  const fallback = element.getAttribute("aria-label") ?? element.getAttribute("title") ?? element.getAttribute("value");
  return (/[\p{L}\d]/u.test(text) ? text : (fallback ?? text)).replace(/\s+/g, " ").trim();
}

/** Whether a click can be expected only to display content: it follows no link, and submits, buys or deletes nothing. */
export function isSafeControl(element: DomElement): boolean {
  const EFFECT =
    /\b(buy|purchase|check ?out|pay|payment|donate|delete|destroy|remove|discard|submit|send|confirm|(un)?subscribe|upgrade|sign ?(up|out)|log ?out|(place|complete) order|order now|add to|kaufen|bestellen|löschen|acheter|supprimer|comprar|eliminar)\b/i;
  const ATTRIBUTES = ["aria-label", "title", "id", "class", "name", "value", "onclick", "data-action"];
  const link = element.closest("a[href]");
  if (link && !/^\s*(#(?![/!])|javascript:|$)/i.test(link.getAttribute("href") ?? "")) return false;
  const button = element.closest("button, input");
  if (button?.form && button.type !== "button") return false;
  if (element.closest("label, [data-confirm], [hx-confirm], [hx-delete], [hx-put], [hx-patch]")) return false;
  if (!/^get$/i.test(element.getAttribute("data-method") ?? element.getAttribute("data-turbo-method") ?? "get"))
    return false;
  const description = [element.textContent, ...ATTRIBUTES.map((name) => element.getAttribute(name))].join(" ");
  return !EFFECT.test(description.replace(/(?<=[a-z])(?=[A-Z])|[_-]/g, " "));
}

/** Some components react to a press and others to a click, so the whole sequence is dispatched. */
export function dispatchClick(element: DomElement): void {
  const init = { bubbles: true, cancelable: true, composed: true, pointerType: "mouse" };
  for (const type of ["pointerdown", "mousedown", "pointerup", "mouseup", "click"])
    element.dispatchEvent(new window.PointerEvent(type, init));
}
