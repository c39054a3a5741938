import { HINT, TAG } from "../element-names.js";
import { HashMap } from "../hash-map.js";
import { getLinkShare, type PageLayout } from "../model/layout.js";
import { containsIndex } from "../model/sums.js";
import type { Group, Segment } from "../segment-tree.js";
import { hashWords } from "../text-stats.js";
import type { Rule } from "./rule.js";

const createPattern = (prefix: string, alternatives: string, suffix: string) =>
  new RegExp(`${prefix}(?:${alternatives.replace(/,\s+/g, "|")})${suffix}`, "i");

/** A request to subscribe, follow or donate, or an affiliate disclosure. */
const APPEAL = createPattern(
  String.raw`\b`,
  String.raw`(?:sign up|subscribe)\b.{0,80}\b(?:newsletters?|inbox|mailing list|podcast|channel)\b,
  newsletters?\b.{0,120}\b(?:sign up|subscribe|your inbox|abonnier|anmeld|bestell|inscri|suscr),
  (?:abonnier|abonnez|inscrivez|suscríb|iscriviti).{0,60}(?:newsletter|boletín),
  follow (?:us|me|[\w@]+(?: \w+)?) on (?:twitter|x|facebook|instagram|google news|tiktok|linkedin|pinterest|bluesky|telegram)\b,
  become a patron, support (?:our|independent|local) journalism, please consider (?:donating|subscribing|supporting),
  may (?:earn|receive) (?:an? )?(?:small |affiliate )?commission, contains? affiliate links`,
  "",
);
/** Every appeal has one of these. Most pages then never compile `APPEAL`, which takes milliseconds. */
const APPEAL_WORDS = HashMap.createSet(
  hashWords(
    "sign subscribe newsletter newsletters boletín follow patron journalism please commission commissions affiliate",
  ),
);
/** Without a link, only the first person distinguishes an appeal from advice about newsletters. */
const UNLINKED_APPEAL = /\b(?:sign up|subscribe) (?:for|to) our\b.{0,30}\bnewsletters?\b/i;
const READ_ALSO = `related(?: (?:articles?|stor(?:y|ies)|posts?|news|coverage|content|videos?))?,
  read (?:more|also|next), also read, don.t miss, must read, up next, lesen sie (?:auch|dazu|hier), mehr zum thema,
  auch (?:interessant|lesen|spannend), schon gelesen, (?:à |a )?lire (?:aussi|également), le[ae] también,
  te puede interesar, leia (?:também|mais), leggi anche, lees ook, (?:czytaj|zobacz) (?:też|także|również),
  читайте также, baca juga`;
/** The start of a line that links to another story. */
const CROSS_REFERENCE = createPattern(
  String.raw`^\W{0,3}`,
  `${READ_ALSO}, more, recommended`,
  String.raw`\s*(?:[:|»>–—]|- )`,
);
/** The whole label of a list of such links. */
const RELATED_LABEL = createPattern(
  String.raw`^\W*`,
  `${READ_ALSO}, (?:more|recommended|popular|trending) (?:stories|articles|posts|news|for you),
  (?:if you .{0,30} )?you(?:.ll also| may| might)(?: also)? (?:like|love|enjoy|be interested in),
  .{0,30}auch interessieren, (?:ähnliche|weitere) (?:artikel|beiträge), vous aimerez aussi`,
  String.raw`\W*$`,
);
const ADVERT_LABEL = createPattern(
  String.raw`^\W*`,
  `advertisement(?:\\W+.{0,30}continue.{0,20})?, (?:story|article) continues (?:below|after).{0,20}, anzeige, werbung,
  publicité, publicidade?, pubblicità, reklama, реклама`,
  String.raw`\W*$`,
);
/** A line of WordPress shortcodes whose plugin was removed, such as `[contact-form-7 id="4"]`. */
const SHORTCODES = /^(?:\[(?:\/?[a-z]+(?:_[a-z\d]+)+|\/[a-z-]+|[a-z][\w-]* [\w-]+=[^\]]*)\]\s*)+$/;

const OPENING_BRACKET = 0x5b;
const MAX_PROMOTION_WORDS = 60;
/** On a shorter page, such as a newsletter's own, the appeal may be the content. */
const MIN_PAGE_WORDS = 80;

/** Editors insert these among the paragraphs, in the same markup, so only their wording identifies them. */
export const promotionRule: Rule = {
  id: "promotion",
  apply(labels) {
    const { segments, inheritedTags, keywordHints, title } = labels.layout;
    if (labels.getKeptWords().total < MIN_PAGE_WORDS) return;
    for (let i = 0; i < segments.length; i++) {
      const segment = segments[i] as Segment;
      const { group, words, href, first } = segment;
      if (!labels.kept[i] || i === title || words.length > MAX_PROMOTION_WORDS || segment.codeChars > 0) continue;
      const mayBeAppeal = href !== "" || ((keywordHints[group.index] as number) & HINT.signup) !== 0;
      if (!mayBeAppeal && words.length >= 12 && first !== OPENING_BRACKET) continue;
      if ((inheritedTags[group.index] as number) & (TAG.pre | TAG.table | TAG.details)) continue;
      if (
        mayBeAppeal &&
        APPEAL_WORDS.countMatches(words) > 0 &&
        (href === "" ? UNLINKED_APPEAL : APPEAL).test(segment.getText())
      )
        labels.setSpan(findAppealBox(labels.layout, group), false);
      else if (
        (first === OPENING_BRACKET && SHORTCODES.test(segment.getText())) ||
        (words.length < 8 && (labels.scores[i] as number) < 0.8 && ADVERT_LABEL.test(segment.getText())) ||
        (getLinkShare(segment) > 0.5 && CROSS_REFERENCE.test(segment.getText()))
      )
        labels.setSpan(group, false);
      else if (words.length < 12) {
        const isLink = (index: number) => index < segments.length && getLinkShare(segments[index] as Segment) > 0.7;
        let end = i + 1;
        const precedesText = end < segments.length && labels.kept[end] && !isLink(end);
        if (precedesText || !RELATED_LABEL.test(segment.getText())) continue;
        while (isLink(end)) end++;
        labels.setRange(i, end, false);
      }
    }
  },
};

/** A box that has only an appeal, its heading and its button is dropped as a whole. */
function findAppealBox({ segments, words, title }: PageLayout, appeal: Group): Group {
  const box = appeal.parent;
  const isOwnBox =
    box &&
    box.tags & TAG.styled &&
    segments[box.start]?.level &&
    !containsIndex(box, title) &&
    words.sumSpan(box) <= words.sumSpan(appeal) + 15;
  return isOwnBox ? box : appeal;
}
