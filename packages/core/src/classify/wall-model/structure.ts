import type { Page } from "../../html/page.js";
import {
  type Element,
  getAttribute,
  getOriginalChildren,
  getParent,
  getText,
  isElement,
  isText,
} from "../../html/tree.js";

const NON_TEXT_TYPES = /^(?:hidden|submit|button|reset|image|checkbox|radio|file|range|color)$/;
const CODE_FIELD =
  /one-?time|otp|\botc\b|[2m]fa|two.?factor|passcode|verif|challenge|token|digit|\bpin\b|(?<!zip|post|postal|promo|coupon|country|area|discount|bar|voucher)(?<!(?:zip|post|postal|promo|coupon|country|area|discount)[-_ ])code/i;
const ONE_TIME_CODE_FIELD = /one-?time|(?<![a-z])(?:t?otp|otc\b)|[2m]fa|two.?factor|passcode/i;
const IDENTIFIER_FIELD = /user|login|logon|identif|account|e-?mail|\btel\b|phone/i;
const SEARCH_FIELD = /search|query|keyword|(?:^| )[qs](?: |$)/i;
const AUTHENTICATION_FORM = /log-?[io]n|sign[-_]?[io]n|auth(?!or)|sso|saml|session|[2m]fa|otp|verif|challenge/i;
const USERNAME_FIELD = /user|login|logon|identifier/i;
const AUTHENTICATION_NAME =
  /log-?[io]n|sign[-_]?[io]n|auth(?!or)|\bsso|saml|[2m]fa\b|\bt?otp|two.?factor|passcode|\bduo/i;
/** The hidden fields in which a single sign-on flow keeps its state. */
const AUTHENTICATION_STATE =
  /saml|relay_?state|state_?token|auth(?!or|enticity)|challenge|credential|[2m]fa|otp|execution|_eventid|clientdata|wresult/i;
const SUBSCRIPTION_FORM = /subscri|newsletter|list-manage|search|cart|comment|contact/i;
const ACCOUNT_URL =
  /forgot|lost.?pass|pass(?:word)?.?(?:reset|recover|remind|forg)|(?:reset|recover|remind).?pass|oauth|openid/i;
const EXAMPLE_NAME = /example|\bdemo\b(?!-)|preview|playground|sandbox|showcase/i;
const MAX_EXAMPLE_DEPTH = 6;
const CAPTCHA_NAME = /captcha|turnstile/i;
const FIELD_ATTRIBUTES = ["type", "name", "id", "autocomplete"];
const DOCUMENT_TAG = /<(?:!doctype|html|head|body|title|meta (?:name|charset|http-equiv))[\s>=]/i;
export const MIN_SENTENCE_LENGTH = 40;
const MAX_PROMPT_LINKS = 20;
const MAX_LABEL_COUNT = 40;

/** Counts of the elements of a page that distinguish walls from content in any language. */
export class PageStructure {
  passwordFields = 0;
  sentencesBeforePassword = 0;
  codeFields = 0;
  /** The code fields whose markup rules out a tracking number or a voucher. */
  oneTimeCodeFields = 0;
  identifierFields = 0;
  /** The identifier fields whose markup rules out a newsletter's address. */
  usernameFields = 0;
  numericFields = 0;
  otherFields = 0;
  hiddenFields = 0;
  authenticationStates = 0;
  /** Elements whose id or class names authentication. */
  authenticationNames = 0;
  /** Links to password recovery or to an identity provider. */
  accountLinks = 0;
  subscriptionForms = 0;
  /** A field is in a container that documentation names as an example. */
  hasExampleForm = false;
  textAreas = 0;
  authenticationForms = 0;
  captchas = 0;
  frames = 0;
  images = 0;
  /** Logos, and images without alt text. */
  undescribedImages = 0;
  hasImageBeforeText = false;
  semanticElements = 0;
  codeBlocks = 0;
  codeElements = 0;
  articles = 0;
  dates = 0;
  headings = 0;
  internalLinks = 0;
  /** The text of buttons. */
  readonly buttonLabels: string[] = [];
  /** Text outside the prose: field labels, placeholders, alt text, and the file names of images and frames. */
  readonly attributeLabels: string[] = [];
  /** The page is a whole document with almost no links into its site. */
  readonly isStandalone: boolean;
  /** Its links into the site may be only those to a policy, a help page and other languages. */
  readonly hasFewLinks: boolean;
  readonly hasControl: boolean;
  private readonly origin: string | undefined;
  private hasText = false;
  /** A page with many links has a login control in its header, so its names are no evidence. */
  private readonly readsNames: boolean;

  constructor(page: Page) {
    this.origin = URL.parse(page.baseUrl ?? "")?.origin;
    this.readsNames = page.anchors.length <= MAX_PROMPT_LINKS;
    this.countChildren(page.body);
    this.isStandalone = this.internalLinks <= 2 && !isFragment(page);
    this.hasFewLinks = this.internalLinks <= 6;
    const fieldCount = this.passwordFields + this.codeFields + this.identifierFields + this.otherFields;
    this.hasControl = fieldCount + this.buttonLabels.length + this.captchas + this.frames > 0;
  }

  private countChildren(parent: Element): void {
    for (const node of parent.childNodes) {
      if (isText(node) && this.passwordFields === 0) this.countText(node.value.trim());
      if (!isElement(node)) continue;
      if (this.readsNames && node.attrs.length > 0 && AUTHENTICATION_NAME.test(joinAttributes(node, ["id", "class"])))
        this.authenticationNames++;
      this.countElement(node);
      this.countChildren(node);
    }
  }

  private countText({ length }: string): void {
    this.hasText ||= length > 0;
    if (length > MIN_SENTENCE_LENGTH) this.sentencesBeforePassword++;
  }

  private countElement(element: Element): void {
    switch (element.tagName) {
      case "a": {
        const href = getAttribute(element, "href") ?? "#";
        if (!/^(?:#|\/\/|[a-z]+:|$)/i.test(href) || (this.origin && href.startsWith(this.origin))) this.internalLinks++;
        if (ACCOUNT_URL.test(href)) this.accountLinks++;
        break;
      }
      case "input":
        this.countInput(element);
        break;
      case "textarea":
        if (!CAPTCHA_NAME.test(joinAttributes(element, FIELD_ATTRIBUTES))) this.textAreas++;
        break;
      case "button":
        addLabel(this.buttonLabels, getText(element));
        break;
      case "label":
        addLabel(this.attributeLabels, getText(element));
        break;
      case "form": {
        const names = joinAttributes(element, ["action", "id", "name", "class"]);
        if (AUTHENTICATION_FORM.test(names)) this.authenticationForms++;
        else if (SUBSCRIPTION_FORM.test(names)) this.subscriptionForms++;
        this.countHiddenFields(element);
        break;
      }
      case "iframe":
      case "object":
      case "embed":
        this.frames++;
        addLabel(this.attributeLabels, getAttribute(element, "src"));
        break;
      case "img":
        this.images++;
        this.hasImageBeforeText ||= !this.hasText;
        if (/^\S*$|logo/i.test(getAttribute(element, "alt") ?? "")) this.undescribedImages++;
        addLabel(this.attributeLabels, joinAttributes(element, ["alt", "src"]));
        break;
      case "div":
        if (getAttribute(element, "data-sitekey") !== undefined) this.captchas++;
        break;
      case "pre":
        this.codeBlocks++;
        break;
      case "code":
        this.codeElements++;
        break;
      case "article":
        this.articles++;
        break;
      case "main":
      case "figure":
      case "blockquote":
      case "dl":
      case "th":
      case "em":
      case "video":
        this.semanticElements++;
        break;
      case "time":
        this.dates++;
        break;
      case "h2":
      case "h3":
        this.headings++;
        break;
    }
  }

  /** Repair removes hidden fields, so they are counted in the original tree. */
  private countHiddenFields(parent: Element): void {
    for (const node of getOriginalChildren(parent)) {
      if (!isElement(node) || node.tagName === "form") continue;
      if (node.tagName !== "input") this.countHiddenFields(node);
      else if (getAttribute(node, "type")?.toLowerCase() === "hidden") {
        this.hiddenFields++;
        if (AUTHENTICATION_STATE.test(getAttribute(node, "name") ?? "")) this.authenticationStates++;
      }
    }
  }

  private countInput(input: Element): void {
    const type = getAttribute(input, "type")?.toLowerCase() ?? "";
    if (type === "submit" || type === "button") addLabel(this.buttonLabels, getAttribute(input, "value"));
    if (NON_TEXT_TYPES.test(type)) return;
    this.hasExampleForm ||= isExampleField(input);
    const names = joinAttributes(input, FIELD_ATTRIBUTES);
    addLabel(this.attributeLabels, joinAttributes(input, ["placeholder", "aria-label"]));
    if (ONE_TIME_CODE_FIELD.test(names)) this.oneTimeCodeFields++;
    if (type === "tel" || type === "number" || getAttribute(input, "maxlength") === "1") this.numericFields++;
    if (type !== "password" && USERNAME_FIELD.test(names)) this.usernameFields++;
    if (type === "password") this.passwordFields++;
    else if (CAPTCHA_NAME.test(names)) this.captchas++;
    else if (SEARCH_FIELD.test(names)) return;
    else if (CODE_FIELD.test(names) || /^[1468] |numeric$/.test(joinAttributes(input, ["maxlength", "inputmode"])))
      this.codeFields++;
    else if (IDENTIFIER_FIELD.test(names)) this.identifierFields++;
    else this.otherFields++;
  }
}

/** Whether the markup is a part of a page, as callers of `htmlToMarkdown` pass. */
export const isFragment = ({ html }: Page) => !DOCUMENT_TAG.test(html);

const joinAttributes = (element: Element, names: readonly string[]) =>
  names.map((name) => getAttribute(element, name)?.slice(0, 200) ?? "").join(" ");

/** Whether `input` is a field in a container that is named as an example. */
export function isExampleField(input: Element): boolean {
  if (input.tagName !== "input") return false;
  let ancestor = getParent(input);
  for (let depth = 0; ancestor && depth < MAX_EXAMPLE_DEPTH; depth++, ancestor = getParent(ancestor))
    if (EXAMPLE_NAME.test(joinAttributes(ancestor, ["id", "class"]))) return true;
  return false;
}

function addLabel(labels: string[], text: string | undefined): void {
  if (text && labels.length < MAX_LABEL_COUNT) labels.push(text.slice(0, 200));
}
