import { findPrices, hasPrice, NET_PRICE_LABEL } from "../../html/price.js";
import { isStruckThrough } from "../../html/repair/strikethrough.js";
import { type ChildNode, collapseWhitespace, getClassAndId, getParent, getText, isElement } from "../../html/tree.js";
import { isDeclaredArticle, isDeclaredListing, isDeclaredProduct } from "../../select/page-type.js";
import { hasPriceClass, rankMarkup } from "../../select/records/offer.js";
import { MAX_PRICE_WORDS } from "../../select/records/price-segments.js";
import type { Segment } from "../../select/segment-tree.js";
import { findQuantities } from "../values/quantity.js";
import { getContainer, type PageContext } from "./page-context.js";
import type { Candidate } from "./scope.js";

export interface VisiblePrice extends Candidate {
  /** `other` is a saving, a shipping cost, an instalment or a unit price. */
  kind: "current" | "old" | "other";
}

const OLD_LABEL =
  /\b(?:was|rrp|msrp|uvp|list price|originally|original price|compare at|statt|vorher|antes|avant|pvp|conseillé|consigliato|m\.r\.p)\b\D{0,20}$|(?:原價|原价|市價|定價|정가)\D{0,4}$/i;
const OTHER_LABEL =
  /(?:(?<!\p{L})(?:gesamtpreis|total price|prix total|you save|save|savings?|shipping|delivery|postage|over|above|spend|sparen|ersparnis|versand\w*|économisez|livraison|risparmi\w*|spedizione|ahorr\w+|envío|frete|verzend\w*|dostawa|doprava|frakt|kargo|deposit|(?:payments|instal+ments) of|cuotas de|raten (?:von|à))\b\D{0,16}|(?:доставка|משלוח|運費|运费|送料|배송비|每期)\D{0,6}|\d ?x ?|\+ ?)$/iu;
const OTHER_SUFFIX =
  /^\s?(?:\(?(?:ex|excl)\.? (?:vat|tax)|off\b|discount|shipping|delivery|cashback|(?:\/|per |pro )\s?(?:1|100)?\s?(?:kg|g|l|ml|oz|lb|count|unit|stück|serving|meal)\b)/i;
const PRICE_LABEL =
  /^(?:\p{L}+ )?(?:price|preis|prix|precio|prezzo|preço|prijs|pris|cena|цена)(?!\p{L})|[特售低]價|[特售]价|価格|판매가/iu;
const PERIOD_SUFFIX = /^\s?(?:[-–] ?\p{Sc}?\d[\d.,]*|[kKM]\b|(?:\/|per |a )\s?[\p{L} /]{1,20})/u;
/** Precedes struck-through text. It is a noncharacter, so no page has it. */
const STRUCK = "\ufdd0";
const SEARCH_RANGE = { before: 25, after: 400 };

const BUY_BUTTON =
  /\b(?:add to (?:cart|bag|basket|trolley)|buy (?:it )?now|in den (?:warenkorb|einkaufswagen)|ajouter au panier|(?:añadir|agregar) al? (?:carrito|la cesta)|aggiungi al carrello|adicionar ao carrinho|in winkelwagen|do koszyka|do košíku|sepete ekle)|в корзину|加入購物車|加入购物车|カートに入れる|장바구니 담기/i;
/** In segments. Options and a quantity field are usually between a price and its button. */
const MAX_BUTTON_DISTANCE = 12;

const isOtherLabel = (text: string) =>
  OTHER_LABEL.test(text) || NET_PRICE_LABEL.test(text.slice(-20).replace(/.*\d/, ""));

/** The index of the product's own button: the first below the title, unless a grid repeats it. */
function findBuyButton({ segments }: PageContext, title: number): number | undefined {
  const buttons = segments
    .slice(title, title + SEARCH_RANGE.after)
    .filter((segment) => segment.words.length <= 8 && BUY_BUTTON.test(segment.getText()));
  return buttons.length <= 4 ? buttons[0]?.group.start : undefined;
}

/** The text of `nodes`, with superscript cents attached and struck text marked. */
function renderPriceText(nodes: readonly ChildNode[], text = ""): string {
  for (const node of nodes) {
    const own = getText(node);
    if (!isElement(node)) text += /\d$/.test(text) && /^\d/.test(own) ? ` | ${own}` : own;
    else if (isStruckThrough(node)) text += ` ${STRUCK}${renderPriceText(node.childNodes)} | `;
    else if (
      /^\s*\d\d\s*$/.test(own) &&
      /\d\s*$/.test(text) &&
      (node.tagName === "sup" || /cent|fraction|decimal/i.test(getClassAndId(node)))
    )
      text = `${text.trimEnd()}${/\.\d{3}\s*$/.test(text) ? "," : "."}${own.trim()}`;
    else text = node.tagName === "br" ? `${text} ` : renderPriceText(node.childNodes, text);
  }
  return text;
}

/** The amounts of money in a segment. */
export function readSegmentPrices(
  segment: Segment,

  source: Candidate["source"],
): VisiblePrice[] {
  if (segment.digits === 0 || segment.words.length > MAX_PRICE_WORDS) return [];
  const isBare = segment.words.length <= 3 && segment.chars - segment.digits <= 3 && hasPriceClass(segment);
  if (!isBare && !hasPrice(segment.getText())) return [];
  const text = collapseWhitespace(renderPriceText(segment.nodes));
  const element = getContainer(segment.nodes);
  const isBlockStruck = [element, getParent(element)].some((outer) => outer && isStruckThrough(outer));
  const prices = findPrices(text);
  const matches = prices.length > 0 ? prices : /^[\d.,\s]+$/.test(text) ? [{ text, index: 0 }] : [];
  return matches.map(({ text: priceText, index }) => {
    const [before, after] = [text.slice(0, index), text.slice(index + priceText.length)];
    const isOld = isBlockStruck || before.lastIndexOf(STRUCK) > before.lastIndexOf("|") || OLD_LABEL.test(before);
    const kind = isOld ? "old" : isOtherLabel(before) || OTHER_SUFFIX.test(after) ? "other" : "current";
    const suffix = PERIOD_SUFFIX.exec(after)?.[0] ?? "";

    return { text: (priceText + suffix).trim(), element, source, score: 0, kind };
  });
}

/** The price of the page's own product, and its former price. `declaredAmounts` are the prices in its markup. */
export function findOwnPrices(
  context: PageContext,
  declaredAmounts: number[],
): { current?: VisiblePrice; old?: VisiblePrice } {
  const { page, segments, labels } = context;
  if (!labels) return {};
  const title = labels.layout.title < 0 ? Math.max(labels.kept.indexOf(true), 0) : labels.layout.title;
  const button = findBuyButton(context, title);
  const ranked = segments
    .slice(Math.max(0, title - SEARCH_RANGE.before), title + SEARCH_RANGE.after)
    .flatMap((segment) => {
      const index = segment.group.start;
      const previous = segments[index - 1];
      const label = previous && previous.digits === 0 && previous.words.length <= 4 ? previous.getText() : "";
      return readSegmentPrices(segment, "page").map((price) => {
        const amount = findQuantities(price.text.replace(/(?<=\d)€(?=\d)/, ","), context.locale)[0]?.amount;
        const isDeclared = declaredAmounts.includes(amount ?? Number.NaN);
        const isLabelled = PRICE_LABEL.test(label) || PRICE_LABEL.test(segment.getText().split(/\d/, 1)[0] ?? "");
        const isOption = segment.controlChars > 0 && segment.words.length > 6;
        const isBesideButton =
          button !== undefined && index >= title && index <= button && button - index <= MAX_BUTTON_DISTANCE;
        const rank =
          (isBesideButton ? 1 : 0) +
          rankMarkup(labels.layout, segment, title) +
          (isLabelled ? 1.5 : 0) -
          (context.isForeign(index) || isOption ? 2 : 0);
        const kind =
          price.kind !== "current"
            ? price.kind
            : OLD_LABEL.test(label)
              ? "old"
              : /[:：]$/.test(label) && isOtherLabel(label)
                ? "other"
                : "current";
        return {
          ...price,
          amount,
          kind,
          index,
          isDeclared,
          isLabelled: isLabelled || isBesideButton,
          rank: rank + (isDeclared ? 5 : 0),
        } as const;
      });
    });
  // A class such as `price-old` also marks the only price of a product that is not on sale.
  const isReplaced = ({ index }: { index: number }) =>
    ranked.some((other) => other.kind === "current" && Math.abs(other.index - index) <= 6);
  const [best] = ranked
    .filter(
      (price) =>
        (price.kind === "current" || (price.kind === "old" && price.isDeclared && !isReplaced(price))) &&
        price.amount !== 0,
    )
    .sort((a, b) => b.rank - a.rank);
  if (!best || best.rank < -2) return {};
  // Without markup for a product, an amount must look like an offer: articles and listings mention prices too.
  if (declaredAmounts.length === 0 && !isDeclaredProduct(page)) {
    const segment = segments[best.index] as Segment;
    const isMention =
      (segment.words.length > 8 && !hasPriceClass(segment) && !best.isLabelled) ||
      (segment.level > 0 && segment.words.length > 4) ||
      isDeclaredArticle(page);
    if (
      isMention ||
      isDeclaredListing(page) ||
      (context.isForeign(best.index) && !best.isLabelled) ||
      (best.rank < 0 && !hasPriceClass(segment) && !best.isLabelled)
    )
      return {};
  }
  const old = ranked.find(
    ({ kind, index, amount = 0 }) => kind === "old" && Math.abs(index - best.index) <= 3 && amount > (best.amount ?? 0),
  );
  // Markup can be stale, so a prominent price that contradicts it wins. Any other yields to it.
  const isShown = (amount: number) =>
    // The units and the cents of a price may be in separate blocks.
    segments.slice(title, title + 60).some(
      (segment) =>
        segment.digits > 0 &&
        segment.words.length <= 4 &&
        segment
          .getText()
          .replace(/\D/g, "")
          .startsWith(String(Math.trunc(amount))),
    );
  const minRank = declaredAmounts.includes(old?.amount ?? Number.NaN)
    ? 0
    : declaredAmounts.some(isShown)
      ? Infinity
      : 3;
  const score = best.isDeclared || best.rank >= minRank ? 1.2 : best.rank >= 0 ? 0.7 : 0.55;
  return { current: { ...best, score }, old: old && { ...old, score: 0.85 } };
}
