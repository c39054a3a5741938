import { getEntityNames, hasType, isObject, type JsonObject, toArray } from "../json-ld.js";
import { renderElement, renderPassage } from "./markup.js";

/** The maximum depth of nested replies and instruction sections. */
const MAX_NESTING = 12;

const renderList = (tag: "ul" | "ol", items: string[]) =>
  items.some(Boolean) ? `<${tag}>${items.join("")}</${tag}>` : "";

/** Renders the main JSON-LD entity as HTML: an article, product, recipe, FAQ or thread. */
export function renderLinkedData(objects: readonly JsonObject[]): string {
  // Sites often describe one entity twice, so only the longest rendering is used.
  return objects
    .map((item) => renderEntity(item, 0))
    .reduce((best, html) => (html.length > best.length ? html : best), "");
}

function renderEntity(item: unknown, depth: number): string {
  if (!isObject(item) || depth > MAX_NESTING) return "";
  const related = [item.mainEntity, item.acceptedAnswer, item.suggestedAnswer, item.comment].flatMap(toArray);
  const content = renderEntityContent(item) + related.map((inner) => renderEntity(inner, depth + 1)).join("");
  return content && renderElement(depth === 0 ? "h1" : "h2", item.headline ?? item.name) + content;
}

function renderEntityContent(item: JsonObject): string {
  if (hasType(item, /^(?:Recipe|HowTo)$/)) {
    const ingredients = toArray(item.recipeIngredient).map((line) => renderElement("li", line));
    return (
      renderPassage(item.description) +
      renderList("ul", ingredients) +
      renderList("ol", renderSteps(item.recipeInstructions ?? item.step, 0))
    );
  }
  if (hasType(item, /^(?:Product|ProductGroup|JobPosting|Event|Course)$/)) {
    const offer = toArray(item.offers).find(isObject);
    const price = offer?.price ?? offer?.lowPrice;
    const parts = [price, offer?.priceCurrency].filter((part) => typeof part === "string" || typeof part === "number");
    return renderPassage(item.description) + (price === undefined ? "" : renderElement("p", parts.join(" ")));
  }
  const text = renderPassage(item.articleBody ?? item.reviewBody ?? item.text);
  const isPost = hasType(item, /^(?:Question|Answer|Comment|DiscussionForumPosting|SocialMediaPosting)$/);
  return text && (isPost ? renderElement("p", getEntityNames(item.author).join(", ")) : "") + text;
}

function renderSteps(value: unknown, depth: number): string[] {
  if (depth > MAX_NESTING) return [];
  return toArray(value).flatMap((step) => {
    if (isObject(step) && step.itemListElement) return renderSteps(step.itemListElement, depth + 1);
    const text = renderPassage(isObject(step) ? (step.text ?? step.name) : step);
    return text ? [`<li>${text}</li>`] : [];
  });
}
