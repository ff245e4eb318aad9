// Finds the places that hold every word of the query: as it is typed, even inside a name, or in another form.

import { element, one, words } from "./page.js";

const WORD = /[\p{L}\p{N}_]+/gu;
const stemmers = ["english", "russian"].map((language) => snowballFactory.newStemmer(language));
/** @type {Map<string, string>} */
const stems = new Map();

/** @param {string} text */
function folded(text) {
  return text.toLowerCase().replace(/[ёэ]/g, "е");
}

/** @param {string} word */
function stem(word) {
  if (!stems.has(word)) stems.set(word, stemmers[Number(/\p{Script=Cyrillic}/u.test(word))].stem(word));
  return stems.get(word);
}

/**
 * @param {{url: string, title: string, text: string}} place
 * @param {string[]} terms
 */
function match(place, terms) {
  const found = [...folded(place.text).matchAll(WORD)];
  const hits = terms.map((term) => found.filter(([word]) => word.includes(term) || stem(word) === stem(term)));
  if (!hits.length || !hits.every((each) => each.length)) return [];
  const isWhole = (/** @type {string} */ word) => terms.some((term) => stem(word) === stem(term));
  const whole = hits.flat().filter(([word]) => isWhole(word));
  const phrase = terms.length > 1 && folded(place.text).includes(terms.join(" "));
  return [{ place, hit: whole[0] ?? hits[0][0], score: Math.min(whole.length, 5) + 10 * Number(phrase) }];
}

const query = new URLSearchParams(location.search).get("q") ?? "";
/** @type {HTMLInputElement} */ (one(document, "[name=q]")).value = query;
const terms = (folded(query.normalize()).match(WORD) ?? []).slice(0, 20);
/** @type {{url: string, title: string, text: string}[]} */
const places = await (await fetch("search.json")).json();
const matches = places.flatMap((place) => match(place, terms)).sort((a, b) => b.score - a.score);

one(document, "#found").textContent = `${words.found} ${matches.length}`;
for (const { place, hit } of matches) {
  const [start, end] = [hit.index, hit.index + hit[0].length];
  const [before, after] = [place.text.slice(Math.max(0, start - 80), start), place.text.slice(end, end + 120)];
  const excerpt = element("p", {}, `…${before}`, element("mark", {}, place.text.slice(start, end)), `${after}…`);
  one(document, "#places").append(element("li", {}, element("a", { href: place.url }, place.title), excerpt));
}
