// Search, step for step as in hsn_nb.results.search, which supplies `data.searchRules`.
const NON_ASCII_PATTERN = /[^\x00-\x7f]/;
const FOLDING_BATCH_SIZE = 2000; // documents between two chances for the page to respond
const foldedTitles = [];
const foldedTexts = [];
let lastSearch = {};

function foldText(text) {
  text = text.toLowerCase();
  if (!NON_ASCII_PATTERN.test(text)) return text;
  const rules = data.searchRules;
  rules.accentExpression ??= new RegExp(rules.accentPattern, "g");
  for (const [character, replacement] of Object.entries(rules.replacements)) text = text.replaceAll(character, replacement);
  return text.normalize("NFKD").replace(rules.accentExpression, "").toLowerCase();
}

async function foldDocuments() {
  for (const row of allRows) {
    foldedTitles.push(foldText(data.documents.title[row]));
    foldedTexts.push(foldText(texts[row] ?? ""));
    if ((row + 1) % FOLDING_BATCH_SIZE === 0) await new Promise((resolve) => setTimeout(resolve));
  }
}

function listWordForms(word) {
  const { pluralSuffixes, irregularPlurals, minSingularLength } = data.searchRules;
  const singularByPlural = new Map(irregularPlurals);
  const replaceSuffix = (text, oldSuffix, newSuffix) => text.slice(0, text.length - oldSuffix.length) + newSuffix;
  const stems = pluralSuffixes
    .filter(([, pluralSuffix]) => word.endsWith(pluralSuffix) && !word.endsWith("ss"))
    .map(([suffix, pluralSuffix]) => replaceSuffix(word, pluralSuffix, suffix));
  const candidates = singularByPlural.has(word) ? [singularByPlural.get(word)] : [word, ...stems];
  const singulars = candidates.filter((singular) => [...singular].length >= minSingularLength);
  const regularPlurals = singulars.flatMap((singular) =>
    pluralSuffixes
      .filter(([suffix, pluralSuffix]) => singular.endsWith(suffix) && !(singular.endsWith("s") && pluralSuffix === "s"))
      .map(([suffix, pluralSuffix]) => replaceSuffix(singular, suffix, pluralSuffix)),
  );
  const plurals = [
    ...regularPlurals.filter((plural) => !singularByPlural.has(plural)),
    ...irregularPlurals.filter(([, singular]) => singulars.includes(singular)).map(([plural]) => plural),
  ];
  return [...new Set([word, ...singulars, ...plurals])].sort();
}

// Return the term's expression, and a faster one without boundaries; null if `term` has no word.
function compileTerm(term) {
  const { separators, unspaced, wordPattern } = data.searchRules;
  const words = term.match(new RegExp(wordPattern, "gu"));
  if (!words) return null;
  const groups = words.map((word) => `(?:${listWordForms(word).join("|").replaceAll("+", "[+]")})`);
  const pattern = groups.join(`[${separators}]+`);
  const boundary = `[${separators}${unspaced}]`;
  const start = new RegExp(`^[${unspaced}]`, "u").test(words[0]) ? "" : `(?<=^|${boundary})`;
  const end = new RegExp(`[${unspaced}]$`, "u").test(words.at(-1)) ? "" : `(?=${boundary}|$)`;
  return { expression: new RegExp(start + pattern + end, "gu"), prefilter: new RegExp(groups[0]) };
}

function parseQuery(query) {
  const matches = [...foldText(query).matchAll(new RegExp(data.searchRules.termPattern, "gu"))];
  const terms = matches.map(([, quoted, unquoted]) => compileTerm(quoted ?? unquoted)).filter(Boolean);
  return [...new Map(terms.map((term) => [term.expression.source, term])).values()];
}

function countTerm({ expression, prefilter }) {
  const countIn = (text) => (prefilter.test(text) ? (text.match(expression)?.length ?? 0) : 0);
  return allRows.map((row) => data.searchRules.titleWeight * countIn(foldedTitles[row]) + countIn(foldedTexts[row]));
}

function rankByBm25(frequenciesByTerm) {
  const { k1, b, relevanceScale } = data.searchRules;
  const lengths = data.documents.length;
  const meanLength = getSum(lengths) / lengths.length;
  const idfs = frequenciesByTerm.map((frequencies) => {
    const matchCount = frequencies.filter(Boolean).length;
    return Math.log(1 + (lengths.length - matchCount + 0.5) / (matchCount + 0.5));
  });
  const hits = allRows.filter((row) => frequenciesByTerm.every((frequencies) => frequencies[row]));
  const scores = new Float64Array(lengths.length);
  for (const row of hits) {
    const saturation = k1 * (1 - b + (b * lengths[row]) / meanLength);
    const parts = frequenciesByTerm.map(({ [row]: frequency }, term) => (idfs[term] * frequency * (k1 + 1)) / (frequency + saturation));
    scores[row] = Math.round(getSum(parts) * relevanceScale);
  }
  return hits.sort((first, second) => scores[second] - scores[first]);
}

function searchRows(query) {
  if (lastSearch.query !== query) {
    const terms = parseQuery(query);
    lastSearch = { query, rows: terms.length ? rankByBm25(terms.map(countTerm)) : [] };
  }
  return lastSearch.rows;
}

// Find the [start, end] offsets of `terms` in the unfolded `text`.
function findMatchSpans(text, terms) {
  if (!terms.length) return [];
  const offsets = [];
  let foldedText = "";
  let offset = 0;
  for (const character of text) {
    const folded = foldText(character);
    for (let index = 0; index < folded.length; index++) offsets.push(offset);
    foldedText += folded;
    offset += character.length;
  }
  offsets.push(offset);
  return terms
    .flatMap(({ expression }) => [...foldedText.matchAll(expression)])
    .map((match) => [offsets[match.index], offsets[match.index + match[0].length]])
    .sort(([firstStart], [secondStart]) => firstStart - secondStart);
}
