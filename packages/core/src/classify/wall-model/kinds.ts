import { getConceptMask } from "./concepts.js";
import type { Concept } from "./lexicon.js";
import type { NgramClass } from "./ngram-model.js";

interface KindDefinition {
  /** The concepts that state what the wall is. */
  primary: Concept[];
  /** The concepts that accompany them. */
  secondary: Concept[];
  /** The classes of the n-gram model that support the kind. */
  ngramClasses: NgramClass[];
  /** An n-gram score alone does not make a page a candidate for the kind. */
  needsTerm: boolean;
}

/** The kinds of wall that the model distinguishes from content. */
export const WALL_KINDS = {
  block_notice: {
    primary: ["blocked"],
    secondary: ["authority", "request", "site", "apology", "error"],
    ngramClasses: ["notice"],
    needsTerm: false,
  },
  login_prompt: {
    primary: ["login", "loginDemand"],
    secondary: ["account", "loginDemand"],
    ngramClasses: ["prompt"],
    needsTerm: false,
  },
  login_form: { primary: ["login", "loginDemand"], secondary: ["account"], ngramClasses: ["prompt"], needsTerm: true },
  code_prompt: {
    primary: ["code"],
    secondary: ["codeDelivery", "verify", "login", "account"],
    ngramClasses: ["prompt"],
    needsTerm: false,
  },
  challenge_wording: {
    primary: ["bot", "humanCheck", "blocked"],
    secondary: ["bot", "humanCheck", "serverDenial", "verify", "request", "apology"],
    ngramClasses: ["challenge"],
    needsTerm: false,
  },
  server_default: {
    primary: ["serverDefault"],
    secondary: ["hosting", "welcome", "request", "site"],
    ngramClasses: ["placeholder"],
    needsTerm: true,
  },
  parked_domain: {
    primary: ["parked"],
    secondary: ["domain", "request", "hosting"],
    ngramClasses: ["placeholder"],
    needsTerm: true,
  },
  under_construction: {
    primary: ["comingSoon"],
    secondary: ["site", "request", "hosting"],
    ngramClasses: ["placeholder"],
    needsTerm: true,
  },
  consent_wall: { primary: ["consent"], secondary: ["accept"], ngramClasses: ["interruption"], needsTerm: true },
  soft_404: {
    primary: ["notFound"],
    secondary: ["request", "apology"],
    ngramClasses: ["interruption"],
    needsTerm: true,
  },
  error_page: {
    primary: ["error"],
    secondary: ["request", "apology", "hosting", "site", "blocked"],
    ngramClasses: ["interruption"],
    needsTerm: true,
  },
  entry_gate: {
    primary: ["gate"],
    secondary: ["request", "apology", "verify", "error"],
    ngramClasses: ["interruption"],
    needsTerm: true,
  },
  /** A page that has the structure of a notice, and wording that identifies no other kind. */
  bare_notice: {
    primary: [],
    secondary: ["authority", "apology"],
    ngramClasses: ["notice", "challenge", "placeholder"],
    needsTerm: true,
  },
} satisfies Record<string, KindDefinition>;

export type WallKind = keyof typeof WALL_KINDS;

/** The concepts that state some kind of wall. */
export const PRIMARY_CONCEPTS = getConceptMask(...Object.values(WALL_KINDS).flatMap(({ primary }) => primary));
