import type { DomDocument, DomElement, DomNode, DomRoot, DomWindow, TimerState } from "./dom.js";
import type { getRenderedChildren } from "./tree.js";

declare const window: DomWindow;

/** One sample of the rendered page. */
export interface PageState extends TimerState {
  /** Hash of the visible letters. Digits are excluded, so a clock or a ticker does not change it. */
  fingerprint: number;
  /** Visible letters outside navigation, footers and dialogs. */
  letterCount: number;
  /** Whether a spinner, a skeleton or a loading message is visible. */
  isLoading: boolean;
  isParsing: boolean;
  /** Whether the `waitFor` selector matches. */
  matches?: boolean | "invalid";
  durationMs: number;
}

export function samplePageState(
  getChildren: typeof getRenderedChildren,
  selector: string | undefined,
  version: number,
): PageState {
  const SKIPPED_TAGS = /^(script|style|noscript|template|select)$/;
  const BOILERPLATE = /^(nav|header|footer|aside|dialog|navigation|banner|contentinfo|alertdialog)$/;
  const SPINNER = /spinner|skeleton|shimmer|(^|[\s_-])(loading|loader)($|[\s_-])/i;
  const LOADING_MESSAGE =
    /^\W*(loading|fetching|please wait|one moment|just a moment|redirecting|verifying|checking (your|if)|making sure|wird geladen|chargement|cargando|carregando|caricamento|загрузка)(?!\p{L})|^\W*(加载中|正在加载|読み込み中|로딩)/iu;

  const startedAt = Date.now();
  const { document } = window;
  const state: PageState = {
    fingerprint: 0,
    letterCount: 0,
    isLoading: false,
    isParsing: false,
    hasIdleTimers: false,
    hasWorkers: false,
    durationMs: 0,
  };
  const roots: DomRoot[] = [];
  const recordTimer = (ms: number | undefined) => {
    if (ms !== undefined) state.nextTimerMs = Math.min(state.nextTimerMs ?? ms, ms);
  };
  const visitDocument = (frameDocument: DomDocument) => {
    roots.push(frameDocument);
    state.isParsing ||= frameDocument.readyState === "loading";
    const timers = frameDocument.defaultView?.[Symbol.for("occam.timers")]?.(version);
    recordTimer(timers?.nextTimerMs);
    state.hasIdleTimers ||= timers?.hasIdleTimers ?? false;
    state.hasWorkers ||= timers?.hasWorkers ?? false;
  };
  const countText = (text: string, parent: DomElement, isContent: boolean) => {
    const letters = text.replace(/\P{L}+/gu, "");
    for (let i = 0; i < letters.length; i++) state.fingerprint = (state.fingerprint * 31 + letters.charCodeAt(i)) | 0;
    if (!isContent) return;
    // "Loading a model" may be a heading, so after 200 letters only a single word or a trailing ellipsis counts.
    const mayBeLoadingMessage =
      letters.length < 100 && (state.letterCount < 200 || /(\.\.\.|…)\s*$|^\s*\S+\s*$/.test(text));
    if (mayBeLoadingMessage && LOADING_MESSAGE.test(text) && isVisible(parent)) state.isLoading = true;
    else state.letterCount += letters.length;
  };
  const isVisible = (element: DomElement) =>
    element.checkVisibility({ visibilityProperty: true, opacityProperty: true });

  visitDocument(document);
  const stack: [DomElement, boolean][] = document.body ? [[document.body, true]] : [];
  for (let next = stack.pop(); next; next = stack.pop()) {
    const [element, inContent] = next;
    if (SKIPPED_TAGS.test(element.localName)) continue;
    if (!element.checkVisibility() && window.getComputedStyle(element).display !== "contents") continue;
    const role = element.getAttribute("role") ?? "";
    const isContent = inContent && !BOILERPLATE.test(element.localName) && !BOILERPLATE.test(role);
    const isSpinner =
      element.getAttribute("aria-busy") === "true" ||
      (role === "progressbar" && element.getAttribute("aria-valuenow") === null) ||
      (SPINNER.test(`${element.getAttribute("class")} ${element.getAttribute("id")}`) &&
        element.localName !== "img" &&
        (element.textContent?.length ?? 0) < 200);
    if (isSpinner && isContent && isVisible(element)) state.isLoading = true;
    if (element.shadowRoot) roots.push(element.shadowRoot);
    if (element.contentDocument?.nodeType) visitDocument(element.contentDocument);
    const children: DomNode[] = [...getChildren(element)];
    for (const child of children) if (child.nodeType === 3) countText(child.nodeValue ?? "", element, isContent);
    for (const child of children.reverse()) if (child.nodeType === 1) stack.push([child as DomElement, isContent]);
  }

  const refresh = document.querySelector("meta[http-equiv=refresh i]")?.getAttribute("content") ?? "";
  // The delay counts from the load event, so half of it is an estimate of the remaining time.
  if (/^\s*\d+[\s.\d]*[;,]\s*\S/.test(refresh)) recordTimer(Number.parseInt(refresh, 10) * 500);
  try {
    if (selector !== undefined) state.matches = roots.some((root) => root.querySelector(selector));
  } catch {
    state.matches = "invalid";
  }
  state.durationMs = Date.now() - startedAt;
  return state;
}
