import { collapseWhitespace, type Element, getAttribute, getClassAndId, getParent, getText } from "../../html/tree.js";

const NEXT_LABEL =
  /^(?:(?:go to |goto )?(?:the )?next(?: page| \d+(?: \w+)?| results)?|older(?: posts| entries| articles)?|more(?: results)?|continued? on (?:next )?page(?: \d+)?|weiter|vor(?:wärts)?|(?:zur )?nächsten?(?: seite)?|ältere (?:beiträge|artikel|einträge)|(?:page )?suivante?|(?:página )?siguiente|próxim[ao](?: página)?|seguinte|(?:pagina )?successiv[ao]|avanti|volgende(?: pagina)?|nästa(?: sida)?|næste|neste|następna(?: strona)?|další|sonraki(?: sayfa)?|далее|впер[её]д|следующая(?: страница)?|次へ|次のページへ?|下一?[页頁]|다음(?: 페이지)?|التالي)$/;
const NEXT_ARROW = /^[>›»→❯⟩▶►]$/;
const PAGER_NAME = /pagina|pager|paging|page-?(?:nav|numbers|links)|seiten/i;
const ITEMS =
  "results|products|items|posts|articles|stories|news|entries|rows|records|replies|answers|topics|jobs|events|listings|recipes|episodes|videos";
const LOAD_MORE_LABEL = new RegExp(
  String.raw`^(?:load (?:\d+ )?(?:more|older|next)\b(?! (?:images|photos|comments|reviews|filters)).{0,30}|(?:show|view|see) (?:\d+ more|next \d+) (?:${ITEMS})|(?:(?:show|view|see) )?(?:more|older) (?:${ITEMS})|(?:mehr|weitere)(?: \S+)? laden|weitere \S+ anzeigen|(?:cargar|carregar|charger|carica) (?:más|mais|plus|altr[io]).{0,20}|meer laden|laad meer|загрузить ещ[её]|加载更多|載入更多|さらに読み込む)$`,
);
/** These also label a control that expands text that is already in the page. */
const SHOW_MORE_LABEL =
  /^(?:(?:show|view|see) (?:\d+ )?more|mehr anzeigen|(?:ver|mostrar) (?:más|mais)|(?:voir|afficher) plus|mostra altr[io]|toon meer|visa fler|pokaż więcej|показать ещ[её]|もっと見る|查看更多|더 ?보기)$/;

/** The browser backend clicks the controls that these patterns report. Labels are as `listLabels` returns them. */
export const CONTROL_PATTERNS = { NEXT_LABEL, NEXT_ARROW, PAGER_NAME, LOAD_MORE_LABEL, SHOW_MORE_LABEL };

/** The text and the accessible names of a control, in lower case and without arrows or punctuation around words. */
export function listLabels(control: Element): string[] {
  const labels: string[] = [];
  addLabel(labels, getText(control).trim() || getImageText(control));
  addLabel(labels, getAttribute(control, "aria-label"));
  addLabel(labels, getAttribute(control, "title"));
  return labels;
}

function getImageText(control: Element): string | undefined {
  const image = control.childNodes.find((node): node is Element => node.nodeName === "img");
  return image && getAttribute(image, "alt");
}

function addLabel(labels: string[], text: string | undefined): void {
  if (!text) return;
  const label = collapseWhitespace(text)
    .toLowerCase()
    .replace(/ \(\d.*\)$/, "");
  if (label && label.length <= 80) labels.push(label.replace(/^[^\p{L}\p{N}]+|[^\p{L}\p{N}]+$/gu, "") || label);
}

export const hasNextRelation = (element: Element) => /\bnext\b/i.test(getAttribute(element, "rel") ?? "");

export const isNextControl = (control: Element, labels: readonly string[]): boolean =>
  labels.some((label) => NEXT_LABEL.test(label) || NEXT_ARROW.test(label)) ||
  (labels.length === 0 && /next/i.test(getClassAndId(control) + getClassAndId(getParent(control) ?? control)));

export const hasLoadMoreLabel = (labels: readonly string[]) => labels.some((label) => LOAD_MORE_LABEL.test(label));
export const hasShowMoreLabel = (labels: readonly string[]) => labels.some((label) => SHOW_MORE_LABEL.test(label));

/** The page number in a label such as `2` or `Page 2`. */
export function parsePageNumber(labels: readonly string[]): number | undefined {
  for (const label of labels) {
    const digits = /^(?:(?:go to )?(?:page|seite|p[aá]gina) ?)?(\d{1,5})$/.exec(label)?.[1];
    if (digits) return Number(digits);
  }
  return undefined;
}

/** `element` and its nearest ancestors, `count` in all. */
export function listAncestors(element: Element, count: number): Element[] {
  const parent = count > 1 ? getParent(element) : undefined;
  return parent ? [element, ...listAncestors(parent, count - 1)] : [element];
}

/** The outermost nearby ancestor that is named as pagination. */
export const findPager = (control: Element): Element | undefined =>
  listAncestors(control, 4).findLast(
    (element) =>
      element.tagName !== "body" && PAGER_NAME.test(`${getClassAndId(element)} ${getAttribute(element, "aria-label")}`),
  );

export const isDisabled = (control: Element): boolean =>
  listAncestors(control, 2).some(
    (element) =>
      getAttribute(element, "disabled") !== undefined ||
      getAttribute(element, "aria-disabled") === "true" ||
      /(?:^|[\s_-])disabled(?:$|\s)/i.test(getAttribute(element, "class") ?? ""),
  );
