export const QUOTE = "The harbour master posts the tide tables on the first day of each month.";

const WORDS = `the pilot boat waits beside a narrow channel while cargo ships turn slowly against an ebbing tide and
  their crews check every mooring line before night falls over this busy northern harbour`.split(/\s+/);

/** Deterministic for `seed`, and distinct between seeds, so that deduplication removes nothing. */
function createSentence(seed, length = 18) {
  let state = seed + 1;
  const pickWord = () => {
    state = (state * 48271) % 2147483647;
    return WORDS[state % WORDS.length];
  };
  return `${Array.from({ length }, pickWord).join(" ")}.`.replace(/^./, (letter) => letter.toUpperCase());
}

const joinRepeated = (count, make) => Array.from({ length: count }, (_, i) => make(i)).join("");

const EXTRAS = [
  (seed) => `<ul>${joinRepeated(4, (i) => `<li>${createSentence(seed + i, 9)}</li>`)}</ul>`,
  (seed) =>
    `<pre><code class="language-js">${joinRepeated(6, (i) => `berths[${seed + i}] = reserve(${i});\n`)}</code></pre>`,
  (seed) =>
    `<table><tr><th>Berth</th><th>Note</th></tr>${joinRepeated(5, (i) => `<tr><td>${i}</td><td>${createSentence(seed + i, 5)}</td></tr>`)}</table>`,
];

function createSection(i) {
  const seed = i * 100;
  const createParagraph = (paragraphSeed) =>
    `<p>${createSentence(paragraphSeed)} <a href="#part-${i}">${createSentence(paragraphSeed + 1, 3)}</a> <em>${createSentence(paragraphSeed + 2, 6)}</em> ${createSentence(paragraphSeed + 3)}</p>`;
  const body = joinRepeated(3, (n) => createParagraph(seed + 10 * n)) + EXTRAS[i % EXTRAS.length](seed + 50);
  return `<section id="part-${i}"><h2>Part ${i}: ${createSentence(seed + 90, 4)}</h2>${body}</section>`;
}

/** Generates a manual with prose, lists, code and tables, and a navigation menu of `links` entries. */
export function createGuide(sections, links = 10) {
  const menu = joinRepeated(links, (i) => `<li><a href="page-${i}">Page ${i}</a></li>`);
  return `<!doctype html><html lang="en"><head><meta charset="utf-8"><title>Harbour guide</title></head><body>
<nav><ul>${menu}</ul></nav><main><article><h1>Harbour guide</h1><p>${QUOTE}</p>${joinRepeated(sections, createSection)}</article></main>
<footer><p>© Harbour Office</p></footer></body></html>`;
}
