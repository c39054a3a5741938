import { unescape as decodeLeniently } from "node:querystring";

export const REDACTED = "***";
/** Shorter text occurs by chance inside other words, so it is redacted only where it is a whole URL component. */
const MIN_SUBSTRING_LENGTH = 4;

/** Removes the text of `fill` actions from URLs, into which a GET form or a client-side router copies it. */
export class TypedTextRedactor {
  readonly #texts: string[];

  /** The caller's own `requestedUrl` reveals nothing, so its components are kept. */
  constructor(
    texts: readonly string[],
    private readonly requestedUrl: string,
  ) {
    this.#texts = texts.map(collapseSeparators).filter(Boolean);
  }

  redactUrl(url: string): string {
    return url.replace(/(?<=^(?:https?:\/\/[^/?#]*)?)(?:\/(?!\/)|[?#]).*/s, (rest) => this.#redactComponents(rest));
  }

  /** Keeps the path, against which the page's relative links resolve. */
  redactQuery(url: string): string {
    return url.replace(/[?#].*/s, (rest) => this.#redactComponents(rest));
  }

  redactMessage(message: string): string {
    return message.replace(/(?<![\w/])(?:https?:\/)?\/[^\s"]*[^\s".,)]/g, (url) => this.redactUrl(url));
  }

  #redactComponents(urlPart: string): string {
    const requestedComponents = new Set(this.requestedUrl.split(/[/?#&=]/));
    // A router may leave a delimiter in the text unescaped.
    const withoutRawText = this.#texts
      .filter((text) => text.length >= MIN_SUBSTRING_LENGTH && /[/?#&=]/.test(text))
      .reduce((result, text) => result.replaceAll(encodeURI(text.toWellFormed()), REDACTED), urlPart);
    // A component that is followed by "=" is a parameter's name.
    return withoutRawText.replace(/[^/?#&=]+(?![^/?#&])/g, (component) => {
      const decoded = collapseSeparators(decodeLeniently(component));
      const isTyped = (text: string) =>
        text.length < MIN_SUBSTRING_LENGTH ? decoded === text : decoded.includes(text);
      return this.#texts.some(isTyped) && !requestedComponents.has(component) ? REDACTED : component;
    });
  }
}

/** A form encodes a space as "+", and a line break as CRLF. */
const collapseSeparators = (text: string) => text.replace(/[\s+]+/g, " ").trim();
