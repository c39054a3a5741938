// The subset of the DOM that this directory uses. TypeScript's `dom` library would declare `document` and `window`
// globally, and hide their accidental use in Node code.

import type { CONTROL_PATTERNS } from "@occam/core/backend";

export interface DomNode {
  nodeType: number;
  isConnected: boolean;
  nodeValue: string | null;
  textContent: string | null;
  childNodes: Iterable<DomNode>;
}

export interface DomElement extends DomNode {
  localName: string;
  namespaceURI: string | null;
  ownerDocument: DomDocument;
  shadowRoot: DomRoot | null;
  /** Set on frame elements; null if the frame is cross-origin. */
  contentDocument?: DomDocument | null;
  parentElement: DomElement | null;
  previousElementSibling: DomElement | null;
  children: Iterable<DomElement>;
  classList: Iterable<string>;
  isContentEditable?: boolean;
  /** Set on form controls, as are `type` and `value`. */
  form?: DomElement | null;
  type?: string;
  value?: string;
  checked?: boolean;
  selected?: boolean;
  clientHeight: number;
  clientWidth: number;
  scrollHeight: number;
  scrollTop: number;
  assignedNodes?(): DomNode[];
  checkVisibility(options?: { visibilityProperty?: boolean; opacityProperty?: boolean }): boolean;
  closest(selector: string): DomElement | null;
  dispatchEvent(event: object): void;
  getAttribute(name: string): string | null;
  getAttributeNames(): string[];
  getBoundingClientRect(): { top: number; right: number; bottom: number };
  getRootNode(): DomRoot;
  querySelector(selector: string): DomElement | null;
  querySelectorAll(selector: string): Iterable<DomElement>;
  scrollIntoView(options: { block: "center" | "start"; behavior: "instant" }): void;
  scrollTo(options: { top: number; behavior: "instant" }): void;
}

export interface DomRoot extends DomNode {
  getElementById(id: string): DomElement | null;
  querySelector(selector: string): DomElement | null;
  querySelectorAll(selector: string): Iterable<DomElement>;
}

export interface DomDocument extends DomRoot {
  URL: string;
  baseURI: string;
  readyState: string;
  body: DomElement | null;
  documentElement: DomElement | null;
  scrollingElement: DomElement | null;
  defaultView: DomWindow | null;
}

type StyleName =
  | `${"animation" | "transition"}Duration`
  | `background${"Clip" | "Color" | "Image"}`
  | `overflow${"X" | "Y"}`
  | `padding${"Top" | "Bottom"}`
  | `text${"Indent" | "Shadow"}`
  | ("clip" | "clipPath" | "color" | "contentVisibility" | "cssFloat" | "display" | "fontSize" | "height")
  | ("opacity" | "position" | "transform" | "visibility" | "webkitTextStrokeWidth" | "whiteSpace" | "width");

export type Style = Record<StyleName, string>;

type TimerFunction = (handler: unknown, delay?: unknown, ...rest: unknown[]) => number;

export interface DomWindow {
  document: DomDocument;
  innerHeight: number;
  getComputedStyle(element: DomElement): Style;
  requestAnimationFrame(callback: () => void): number;
  setTimeout: TimerFunction;
  setInterval: TimerFunction;
  clearTimeout(id: number): void;
  clearInterval(id: number): void;
  Element: { prototype: { attachShadow(init: object): object } };
  CSS: { escape(identifier: string): string };
  PointerEvent: new (type: string, init: object) => object;
  Worker: new (...args: unknown[]) => object;
  MutationObserver: new (
    callback: (records: { removedNodes: Iterable<DomNode>; oldValue: string | null }[]) => void,
  ) => { observe(node: DomNode, options: Record<string, true>): void; disconnect(): void };
  [watch: symbol]: ((version: number) => TimerState) | undefined;
}

/** The pending timers and the workers of one frame. */
export interface TimerState {
  /** Time until the next non-idle timer fires. */
  nextTimerMs?: number;
  /** Whether an idle timer is pending: one that has fired repeatedly without changing the text. */
  hasIdleTimers: boolean;
  hasWorkers: boolean;
}

/** A control that displays more of a list by script. */
export interface PagerState {
  kind: "next_page" | "load_more";
  isEnabled: boolean;
  /** Whether the markup names it as pagination. Otherwise, it may be the "Next" of a multi-step form. */
  isExplicit: boolean;
}

export interface Pager extends PagerState {
  element: DomElement;
  /** The controls and the status text, which describe one page and not the merged list. */
  parts: DomElement[];
}

export interface ScrollDistance {
  direction?: string;
  pixels?: number;
}

/** The functions that in-page functions share. `helpers.ts` has the implementations. */
export interface PageHelpers extends Record<keyof typeof CONTROL_PATTERNS, RegExp> {
  dispatchClick(element: DomElement): void;
  findPagers(helpers: PageHelpers): Pager[];
  findScroller(): DomElement | undefined;
  getHidingStyle(element: DomElement, style: Style, parent: Style | undefined): string | undefined;
  getLabel(element: DomElement): string;
  getRenderedChildren(element: DomElement): Iterable<DomNode>;
  isSafeControl(element: DomElement): boolean;
  isTextInvisible(style: Style): boolean;
  queryRendered(selector: string): DomElement[];
  scrollElement(element: DomElement, distance: ScrollDistance): void;
  waitForFrame(): Promise<unknown>;
}
