import type { PageHelpers } from "./dom.js";

/** Whether the focused field takes a password, a card number or a one-time code. */
export function isFocusedFieldSecret({ queryRendered }: PageHelpers): boolean {
  const SECRET = "[type=password i], [autocomplete*=password], [autocomplete*=cc-], [autocomplete*=one-time-code]";
  return queryRendered(`input:focus:is(${SECRET})`).length > 0;
}
