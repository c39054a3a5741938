import { stripInvisible } from "../invisible.js";
import { parseHtml } from "../parse/parse.js";
import { collapseWhitespace, getText } from "../tree.js";
import { NON_ASCII_LETTERS } from "./site-name.js";

const MAX_NAME_LENGTH = 100;
const MAX_NAME_WORDS = 5;
const VERBS = `written|posted|published|authored|submitted|started|story|words|text|article|geschrieben|verfasst|veröffentlicht|erstellt|eingestellt|(?:gast)?beitrag|artikel|kommentar|écrit|publié|rédigé|escrito|publicado|scritto`;
/** Captures the verb or noun that credits an author, if the label is more than a preposition. */
const AUTHOR_LABEL = new RegExp(
  String.raw`(?:^|[\s|·•–—/,(-])(?:(?:(${VERBS}) )?(?:by|von|par|por|door)(?: ?: ?| |$)|(authors?|autor(?:in|a|e|en|es)?|auteure?|автор|text|writer|thread starter|作者|著者|文|撰文|記者|记者|기자)(?:\(s\))?(?: ?[:：/／] ?|$)|(?<=^)(author|autor(?:in|en)?) )`,
);
const MAX_LABEL_OFFSET = 80;
const LETTER = `[a-zA-Z${NON_ASCII_LETTERS}]`;
const NAME_WORD = new RegExp(`^[(]?${LETTER}[a-zA-Z${NON_ASCII_LETTERS}'’.-]*[)]?$`);
const PARTICLE = /^(?:van|von|v\.|der|den|de|del|da|di|du|dos|la|le|al|el|bin|zu|ter)$/;
/** A word that follows a name in a byline: part of a date, a role or a link. */
const NAME_END =
  /^(?:last|updated?|published|posted|reviewed|researched|edited|medically|fact|share|follow|comments?|leave|read|view|on|in|am|at|for|veröffentlicht|aktualisiert|stand|senior|contributing|contributor|correspondent|editor|reporter|writer|director|manager|head|founder|co-founder|ceo|ph\.?d\.?|m\.d\.?|(?:mon|tues|wednes|thurs|fri|satur|sun)day|(?:mon|diens|donners|frei|sams|sonn)tag|mittwoch)$/i;
/** Form labels, section headings and accounts that name nobody. */
const NOT_A_NAME =
  /^(?:https?:|www\.|\S+@\S+$|[\d\s!-@]+$|(?:your |ihr |dein )?name\b|e-?mail|website|about\b|über\b|more\b|mehr\b|all\b|alle\b|(?:the )?(?:authors?|autor\w*|auteurs?|by|von|(?:\w+ )?admin\w*|super user|user|guest|anonymous|unknown|null|undefined|none|default|editor|via|and|of|has|with|read|posted|written|written by|posted by)\W*$)/i;
/** Hebrew, Arabic and the scripts of Asia have no upper case. */
const FIRST_CASELESS_LETTER = 0x590;

/** Matches lower-case text, since the `i` flag makes the expression slow to compile. */
export const findAuthorLabel = (text: string) =>
  AUTHOR_LABEL.exec(text.slice(0, MAX_LABEL_OFFSET).toLowerCase()) ?? undefined;

function isCapitalized(word: string): boolean {
  const initial = word.charAt(word.startsWith("(") ? 1 : 0);
  return initial.charCodeAt(0) >= FIRST_CASELESS_LETTER || initial !== initial.toLowerCase();
}

/** The capitalised words that `text` starts with, and the particles between them. Empty if there are none or many. */
export function readLeadingName(text: string): string {
  if (!isCapitalized(text)) return "";
  const words = text.split(" ", MAX_NAME_WORDS + 2);
  let wordCount = 0;
  for (let i = 0; i < words.length; i++) {
    const word = words[i] as string;
    if (PARTICLE.test(word)) continue;
    // A month is followed by its day.
    const isMonth =
      /^\d\d?(?:st|nd|rd|th)?,?$/.test(words[i + 1] ?? "") &&
      /^(?:jan|feb|ma[ry]|apr|ju[nl]|aug|sep|oct|nov|dec)/i.test(word);
    if (!isCapitalized(word) || !NAME_WORD.test(word) || NAME_END.test(word) || isMonth) break;
    wordCount = i + 1;
  }
  if (wordCount > MAX_NAME_WORDS) return "";
  return words
    .slice(0, wordCount)
    .join(" ")
    .replace(/(?<=[a-z]{3})\.$| \([^)]*\)?$/, "");
}

/** Whether `text` has the form of a given name and a family name. */
export function isPersonName(text: string): boolean {
  const wordCount = text.split(" ").filter((word) => !word.endsWith(".") && !PARTICLE.test(word)).length;
  return text.includes(" ") && wordCount >= 1 && wordCount <= 3 && readLeadingName(text) === text;
}

/** `text` without a leading label, or `undefined` if it names nobody. */
export function cleanName(text: string | undefined): string | undefined {
  if (!text) return undefined;
  let name = collapseWhitespace(text);
  const label = findAuthorLabel(name);
  if (label?.index === 0) name = name.slice(label[0].length);
  if (name.length < 2 || name.length > MAX_NAME_LENGTH || NOT_A_NAME.test(name)) return undefined;
  // Templates often HTML-escape the strings in JSON-LD.
  return stripInvisible(/&#?\w+;/.test(name) ? getText(parseHtml(name)) : name);
}
