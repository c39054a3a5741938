import { HINT } from "./element-names.js";
import { HashMap } from "./hash-map.js";
import { combineHash, hashWords } from "./text-stats.js";

/**
 * Common phrases that identify a part of a page, as a class name would. They are model features, never decisive alone,
 * and cover languages with few labelled pages.
 */
const PHRASES: Partial<Record<keyof typeof HINT, string>> = {
  related: `related, recommended, recommendations, trending, popular, read more, read next, read also, also read, see also,
    also like, also enjoy, also be interested, also bought, also viewed, more from, more stories, more articles, more news,
    more on, more like, most read, latest, recent posts, recent articles, up next, next post, previous post, next article,
    previous article, don't miss, top stories, keep reading, continue reading, similar, recently viewed, bought together,
    editor's picks, explore more, you might, for you, check out our, lesen sie auch, auch interessant, interessieren,
    mehr zum thema, zum thema, weiterlesen, ähnliche, weitere artikel, meistgelesen, neueste, empfehlungen, kauften auch,
    lire aussi, à lire, même sujet, lee también, leer más, relacionados, relacionadas, puede interesar, leia também,
    leia mais, leggi anche, correlati, lees ook, czytaj także, zobacz także, читайте также, по теме, 相关, 推荐, 関連, 관련`,
  signup: `subscribe, newsletter, newsletters, sign up, sign in, log in, your inbox, your email, email address, get started,
    contact us, get in touch, free trial, a demo, a quote, ready to, call us, become a member, donate, support our,
    download the, download our, abonnieren, anmelden, registrieren, spenden, abonnez, s'abonner, suscríbete, assine,
    iscriviti, подписаться, подписывайтесь, 订阅`,
  share: `share this, share on, share via, follow us, follow on, follow her, follow him, facebook, twitter, linkedin, whatsapp,
    pinterest, copy link, teilen, folgen sie, drucken, partager, compartir, compartilhe, condividi, поделиться, 分享`,
  advert: `advertisement, sponsored, affiliate, a commission, commissions, promoted, anzeige, werbung, publicité,
    publicidad, publicidade, pubblicità, реклама, 广告`,
  footer: `rights reserved, copyright, privacy policy, terms of, terms and conditions, disclaimer, trademarks, impressum,
    datenschutz, rechte vorbehalten, droits réservés, derechos reservados, direitos reservados, права защищены, 版权`,
  consent:
    "use cookies, uses cookies, accept all, cookie settings, cookie policy, verwendet cookies, verwenden cookies",
  comment: `comments, a comment, a reply, responses, thoughts on, says, kommentar, kommentare, antworten, commentaires,
    comentarios, comentários, commenti, komentarze, комментарии, 评论`,
  byline: `the author, written by, posted by, posted on, reviewed by, edited by, reporting by, editing by, contributed to,
    published, updated, min read, minute read, reading time, is a writer, is a reporter, is a freelance, is a senior,
    staff writer, is the founder, be reached, den autor, die autorin, veröffentlicht, aktualisiert, lesezeit, publié,
    publicado, pubblicato, опубликовано`,
  credit:
    "photo, photograph, image credit, getty, shutterstock, unsplash, courtesy of, via ap, foto, bild, quelle, dpa, фото",
  tags: "tags, tagged, categories, filed under, posted in, topics, schlagwörter, schlagworte, kategorien, etiquetas, теги",
  contents:
    "table of contents, on this page, in this article, jump to, inhaltsverzeichnis, sommaire, índice, содержание, 目录",
  review: `reviews, testimonials, verified purchase, verified buyer, out of 5, customers say, clients say, are saying,
    customer stories, this helpful, bewertungen, avis clients, opiniones, отзывы`,
  fold: "faq, faqs, frequently asked, common questions, häufige fragen, questions fréquentes, preguntas frecuentes",
  filter: `filter, filters, sort by, to cart, to bag, to basket, wishlist, your cart, quick view, quick shop, compare,
    load more, show more, view all, see all, shop now, shop all, learn more, warenkorb, au panier, al carrito, в корзину`,
  product: `description, specifications, specs, details, features, overview, ingredients, dimensions, materials,
    what's included, about this, beschreibung, technische daten, caractéristiques, descripción`,
  note: "references, sources, footnotes, bibliography, further reading, key takeaways, quellen, literatur",
};

const MAX_PHRASE_WORDS = 4;
/** A phrase must start within this many words of a segment's start. */
const MAX_PHRASE_START = 10;

/** Each phrase's hint bits, and 0 for prefixes of longer phrases, so that one lookup rejects most words. */
const hintsByPhrase = new HashMap(MAX_PHRASE_WORDS * Object.values(PHRASES).join().split(",").length);
for (const [hint, phrases] of Object.entries(PHRASES)) {
  for (const phrase of phrases.split(",")) {
    let key = 0;
    for (const word of hashWords(phrase)) {
      key = combineHash(key, word);
      if (!hintsByPhrase.has(key)) hintsByPhrase.set(key, 0);
    }
    hintsByPhrase.set(key, hintsByPhrase.get(key) | HINT[hint as keyof typeof HINT]);
  }
}

/**
 * The `HINT` bits of the phrases at the start of a segment. In a long segment, a single word counts only at index 0.
 */
export function matchKeywords(words: readonly number[]): number {
  let hints = 0;
  const startCount = Math.min(words.length, MAX_PHRASE_START);
  for (let start = 0; start < startCount; start++) {
    let key = 0;
    for (let i = start; i < Math.min(words.length, start + MAX_PHRASE_WORDS); i++) {
      key = combineHash(key, words[i] as number);
      if (!hintsByPhrase.has(key)) break;
      if (i > start || start === 0 || words.length < 8) hints |= hintsByPhrase.get(key);
    }
  }
  return hints;
}
