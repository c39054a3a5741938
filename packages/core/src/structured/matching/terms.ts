import { foldText } from "../../ranking/tokenizer.js";

const toSet = (words: string) => new Set(words.split(/\s+/));

const STOP_WORDS = toSet(
  "the a an of is are has have in at on for to this its it as by s de del da do du des d la le el der di",
);
/** Words that name the subject or the type of a value, and so do not distinguish one field from another. */
const FILLER_WORDS = toSet(`product item job event recipe article post page listing book course movie film main primary
  current value text info information detail name amount count number list string full overall numeric field our your
  shown displayed listed whether if how many much what which each one all`);
/** A label with such a word names another quantity than the label without it: "shipping weight" is not "weight". */
export const QUALIFIERS = toSet(`shipping delivery package packaging packaged box min max old original previous was
  per unit extra additional related similar other not no non without excl before after last first next start end peak
  idle standby storage input output front rear inner outer discount tax fee return change range type id code url date
  time filter sort select choose from history alert guarantee match policy limit deadline`);

/** Each line lists words that mean the same in a label. The first is canonical. */
const SYNONYMS = `number no nr num n nummer numero
  min minimum lowest low
  max maximum highest high
  url link href uri
  image img photo picture pic thumbnail
  description desc
  color colour farbe couleur colore cor kleur kolor цвет
  weight mass weigh gewicht poid peso waga вес
  height tall hohe hauteur altura altezza высота
  width wide breite largeur ancho larghezza ширина
  length long lange longueur longitud lunghezza длина
  depth deep tiefe profondeur profundidad глубина
  material materiau materiale matiere материал
  size grosse große taille talla taglia размер
  warranty garantie garantia garanzia гарантия
  power wattage leistung puissance potencia potenza мощность
  voltage spannung tension
  capacity kapazitat capacite capacidad
  dimension measurement abmessungen
  screen display
  processor cpu
  memory ram
  temperature temp
  organization organisation
  prep preparation preparing
  cook cooking
  start starting begin beginning
  end ending finish
  quantity qty
  phone telephone tel telefon
  bedroom bed
  bathroom bath
  average avg
  user seat
  month monthly mo
  year yearly annual annually yr
  spec specification
  operating operational
  language lang
  license licence`;

let canonicalWords: Map<string, string> | undefined;

function toCanonicalWord(word: string): string {
  canonicalWords ??= new Map(
    SYNONYMS.split("\n").flatMap((line) => {
      const words = foldText(line).trim().split(" ");
      return words.map((synonym): [string, string] => [synonym, words[0] as string]);
    }),
  );
  // A stemmer would merge "publisher" with "published", and "organizer" with "organization".
  const singular = word.length > 3 ? word.replace(/ies$/, "y").replace(/(?<=ss|x|ch|sh)es$|(?<![sui])s$/, "") : word;
  return canonicalWords.get(singular) ?? singular;
}

/** The canonical words of a field name, a JSON key, a class name or a label. */
export function splitTerms(text: string): string[] {
  const spaced = text
    .replace(/(?<=\p{Ll}{2}|\d)(?=\p{Lu})|(?<=\p{Lu})(?=\p{Lu}\p{Ll}{2})/gu, " ")
    .replaceAll("#", " number ");
  const words =
    foldText(spaced)
      .replace(/[\s_]per[\s_](?=month|year)/, " ")
      .match(/[\p{L}\p{M}\p{N}]+/gu) ?? [];
  const contentWords = words.filter((word) => !STOP_WORDS.has(word));
  return (contentWords.length > 0 ? contentWords : words).map(toCanonicalWord);
}

/** `terms` without filler words. If all are fillers, the last one remains. */
export function removeFillers(terms: readonly string[]): string[] {
  const core = terms.filter((term) => !FILLER_WORDS.has(term));
  return core.length > 0 ? core : terms.slice(-1);
}

/** Equal for the same terms in any order. */
export const toTermKey = (terms: readonly string[]) => terms.toSorted().join(" ");
