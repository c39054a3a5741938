import type { XmlElement } from "../../archive/xml.js";
import { filterLinkTarget } from "../html/inline.js";
import { readToggle } from "./styles.js";

const MAX_NESTING = 64;

/** The target of a `HYPERLINK "url" \l "fragment"` field. */
export function parseLinkField(instruction: string): string | undefined {
  const [, quoted, bare] = /^\s*HYPERLINK\s+(?:"([^"]*)"|([^\s\\]\S*))/i.exec(instruction) ?? [];
  return filterLinkTarget(quoted ?? bare, /\\l\s+"([^"]*)"/.exec(instruction)?.[1]);
}

/** Tracks the open fields. A field is an instruction and then its displayed result, and may span paragraphs. */
export class FieldStack {
  readonly #fields: { instruction: string; isInResult: boolean; href?: string | undefined }[] = [];

  /** Text is now part of an instruction, and is not displayed. */
  get isInInstruction(): boolean {
    return this.#fields.some((field) => !field.isInResult);
  }

  get href(): string | undefined {
    return this.#fields.findLast((field) => field.href)?.href;
  }

  appendInstruction(text: string): void {
    const field = this.#fields.at(-1);
    if (field) field.instruction += text;
  }

  /** Ends the instructions that a damaged field left open, which would hide the rest of the document. */
  endParagraph(): void {
    for (const field of this.#fields) field.isInResult = true;
  }

  /** Applies a `w:fldChar`. Returns the text of a form control, which has no result. */
  applyFieldCharacter(character: XmlElement): string {
    const type = character.getAttribute("fldCharType");
    const field = this.#fields.at(-1);
    if (type === "end") this.#fields.pop();
    else if (type === "separate" && field)
      Object.assign(field, { isInResult: true, href: parseLinkField(field.instruction) });
    else if (type === "begin" && this.#fields.length < MAX_NESTING)
      this.#fields.push({ instruction: "", isInResult: false });
    const checkBox = character.findDescendant("checkBox");
    if (checkBox) return (readToggle(checkBox, "checked") ?? readToggle(checkBox, "default")) ? "☒" : "☐";
    const dropDown = character.findDescendant("ddList");
    return (
      dropDown?.listChildren("listEntry")[Number(dropDown.getChildValue("result") ?? 0)]?.getAttribute("val") ?? ""
    );
  }
}
