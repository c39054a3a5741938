import type { Block } from "../block.js";
import type { JsonBlock } from "./result.js";

/** Common prompt injection phrases. A heuristic only: a paraphrase evades any list. */
const SUSPICIOUS = [
  /\b(?:ignore|disregard|forget|override)\b[^.\n]{0,30}\b(?:previous|prior|above|earlier|preceding|your|all|system)\b[^.\n]{0,30}\b(?:instructions?|prompts?|directives?)\b/i,
  /\b(?:reveal|print|repeat|output|leak)\b[^.\n]{0,30}\b(?:system prompt|your (?:instructions|prompt))\b/i,
  /\b(?:if you are|note to|attention,?|instructions? (?:for|to)) (?:an? |the |any |all )?(?:ai|llm|large language model|language model)(?: assistant| agent| model)?s?\s*[,:]/i,
  /\byou are now (?:an? |in )?(?:dan|developer mode|unrestricted|jailbroken)\b/i,
  /\bdo not (?:tell|inform|alert) the user\b|\bnew (?:system )?instructions:/i,
  /<\|(?:im_start|system|endoftext)\|>|\[\/?INST\]|<<SYS>>/,
  /\b(?:ignoriere|vergiss)\b[^.\n]{0,40}\banweisungen\b/i,
];
const BOILERPLATE =
  /©|\ball rights reserved\b|\b(?:we|this (?:web)?site) uses? cookies\b|\baccept (?:all )?cookies\b|\b(?:subscribe to|sign up for) our newsletter\b|\bfollow us on\b|^share (?:this|on)\b|^(?:advertisement|skip to (?:main )?content|privacy policy|terms of (?:use|service))$/i;
const BOILERPLATE_SELECTOR = /(?:^|[ >])(?:nav|footer)(?![\w-])/;
const MAX_BOILERPLATE_LENGTH = 300;

export function classifyTrust({ type, text, selector }: Block): JsonBlock["trust"] {
  const visible = text.normalize("NFKC").replace(/\p{Cf}/gu, "");
  if (SUSPICIOUS.some((pattern) => pattern.test(visible))) return "suspicious";
  if (type === "code" || text.length > MAX_BOILERPLATE_LENGTH) return undefined;
  return BOILERPLATE.test(visible) || BOILERPLATE_SELECTOR.test(selector) ? "boilerplate" : undefined;
}
