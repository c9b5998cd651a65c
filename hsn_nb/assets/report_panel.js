// The details panel: the selected group, phrase or search, and its documents.
const MAX_PHRASE_MATCHES = 20;
const COLLAPSED_ROW_COUNT = 3;
const MAX_CHIP_LENGTH = 28; // characters
const MAX_YEAR_BARS = 80;

// An item has the route `changes` that list its documents, their `count`, a `label` and a `color`.
function createBarRows(items) {
  const maxCount = getMaximum(items.filter((item) => item.kind !== "heading").map((item) => item.count));
  return items.map(({ changes, label, count, color, depth = 0, kind = "" }) => {
    const bar = createElement("i", { style: `width:${(100 * count) / maxCount}%` });
    const attributes = { class: `bar-row ${kind}`, style: `--color:${color};--depth:${depth}`, "data-count": count };
    return createLink(changes, attributes, createElement("span", {}, label), createElement("span", {}, bar), createCount(count));
  });
}

// The items for which `isVisible` fails appear when a button is pressed.
function createBarSection(heading, items, isVisible = () => true) {
  if (!items.length) return null;
  const rows = createBarRows(items);
  const hiddenRows = rows.filter((row, index) => (row.hidden = !isVisible(items[index], index)));
  const expandButton = createButton(`Show all ${rows.length}`, () => {
    for (const row of hiddenRows) row.hidden = false;
    hiddenRows[0].focus();
    expandButton.remove();
  });
  return [createElement("h3", {}, heading), rows, hiddenRows.length > 0 && expandButton];
}

const isAmongFirst = (_, index) => index < COLLAPSED_ROW_COUNT;

function getGroupItem(group, kind) {
  const label = kind === "heading" ? [createSwatch(group.color), group.name] : getGroupLabel(group);
  return { changes: { ...NO_FILTERS, group: group.key }, label, count: group.rows.length, color: group.color, kind };
}

function createChildSection(group) {
  if (group.level === "topic" && group.children.length < 2) return null;
  if (group !== root) return createBarSection(`${group.children[0]?.level}s`, group.children.map((child) => getGroupItem(child)));
  const items = root.children.flatMap((theme) => [getGroupItem(theme, "heading"), ...theme.children.map((topic) => getGroupItem(topic))]);
  if (unassigned.rows.length) items.push(getGroupItem(unassigned, "heading"));
  return createBarSection("Themes and topics", items);
}

function getPhraseItem(text, group) {
  const count = countPhraseInGroup(phrasesByText.get(text), group);
  return { changes: { ...NO_FILTERS, group: group.key, phrase: text }, label: text, count, color: group.color };
}

function createPhraseSection(group) {
  if (group.notice) return createElement("p", { class: "notice" }, group.notice);
  const isTree = group.level === "topic";
  const items = group.phrases.map(([text, depth, isKeyphrase]) => ({
    ...getPhraseItem(text, group),
    depth,
    kind: isTree && isKeyphrase ? "strong" : "",
  }));
  const isFirstChild = (index) => items[index].depth === 1 && items[index - 1].depth === 0;
  const isVisible = (item, index) => item.depth === 0 || item.kind === "strong" || isFirstChild(index);
  return createBarSection(isTree ? "Phrases, broad to narrow" : group === root ? "Common to all topics" : "Keyphrases", items, isVisible);
}

function createMatchingPhraseSection() {
  const terms = parseQuery(route.query);
  const matches = data.phrases.filter((phrase) => {
    phrase.foldedText ??= foldText(phrase.text);
    return terms.length && terms.every(({ expression }) => phrase.foldedText.match(expression));
  });
  const items = matches.map(({ text }) => getPhraseItem(text, root)).sort((first, second) => second.count - first.count);
  return createBarSection("Matching phrases", items.slice(0, MAX_PHRASE_MATCHES), isAmongFirst);
}

function countValues(rows, column) {
  const counts = new Map();
  for (const row of rows) counts.set(column[row], (counts.get(column[row]) ?? 0) + 1);
  return counts;
}

function createTopicBreakdown(rows) {
  const counts = countValues(rows, data.documents.topic);
  const items = listGroups("topic")
    .filter((topic) => counts.has(topic.id))
    .map((topic) => ({ ...getGroupItem(topic), changes: { group: topic.key }, count: counts.get(topic.id) }));
  return createBarSection("By topic", items.sort((first, second) => second.count - first.count), isAmongFirst);
}

// Every calendar year from the first to the last, as text.
function listYears() {
  const years = [...new Set(data.documents.year)].filter((year) => /^\d{4}$/.test(year)).map(Number);
  const firstYear = Math.max(Math.min(...years), Math.max(...years) - MAX_YEAR_BARS + 1);
  return Array.from({ length: years.length && Math.max(...years) - firstYear + 1 }, (_, index) => String(firstYear + index));
}

function createYearSection(rows) {
  const years = (data.years ??= listYears());
  if (years.length < 2 || route.year || !rows.length) return null;
  const counts = countValues(rows, data.documents.year);
  const maxCount = getMaximum(years.map((year) => counts.get(year) ?? 1));
  const bars = years.map((year) => {
    const count = counts.get(year) ?? 0;
    const title = `${year}: ${formatQuantity(count, "document")}`;
    const attributes = { title, "aria-label": title, "data-count": count, tabindex: !count && "-1" };
    return createLink({ year }, attributes, createElement("i", { style: `height:${(100 * count) / maxCount}%` }));
  });
  const axis = createElement("div", { class: "axis small" }, [years[0], years.at(-1)].map((year) => createElement("span", {}, year)));
  return [createElement("h3", {}, "Documents by year"), createElement("div", { class: "years" }, bars), axis];
}

function createFilterChips(group) {
  const labels = { group: route.group && getGroupLabel(group), phrase: route.phrase, query: route.query, year: route.year };
  const chips = Object.entries(labels)
    .filter(([, label]) => label)
    .map(([name, label]) => createLink({ [name]: "" }, { class: "chip", "aria-label": `Remove the filter ${label}` }, `${truncateText(label, MAX_CHIP_LENGTH)} ×`));
  return chips.length > 1 && createElement("div", { class: "toolbar" }, chips);
}

function createGroupDetails(group) {
  const createQuote = ([sentence, id]) => createElement("blockquote", {}, sentence, " ", createLink({ document: id }, { class: "small" }, "Read"));
  const sections = [createPhraseSection(group), createChildSection(group)];
  return [group.summary.map(createQuote), group.level === "topic" ? sections : sections.reverse()];
}

function describeGroup(group) {
  if (group === root || group === unassigned) return "";
  const share = `${formatPercent(group.rows.length / getSum(root.children.map((theme) => theme.rows.length)))} of ${unassigned.rows.length ? "those with a topic" : "all"}`;
  return ["", share, `${group.level}\u00a0${group.id}`, ...(group.stability == null ? [] : [`stability\u00a0${group.stability}`])].join(" · ");
}

function renderPanel(rows) {
  const group = groupsByKey.get(route.group);
  const isFiltered = Boolean(route.query || route.phrase || route.year);
  const heading = route.query ? `Search: ${route.query}` : route.phrase || [group.name, route.year].filter(Boolean).join(", ");
  const listHeading = createElement("h3", { tabindex: "-1" }, "Documents");
  const listButton = createButton(formatQuantity(rows.length, "document"), () => {
    listHeading.focus({ preventScroll: true });
    listHeading.scrollIntoView();
  }, { id: "total", title: "Go to the list" });
  const filterDetails = () => [
    createFilterChips(group),
    route.query && createElement("p", { class: "notice" }, getElement("text-limit").textContent),
    route.query && group === root && createMatchingPhraseSection(),
    (group === root || group.level === "theme") && createTopicBreakdown(rows),
  ];
  const panel = getElement("panel");
  panel.style.setProperty("--color", group.color);
  replaceContent(
    panel,
    createBreadcrumbs(isFiltered ? [...listAncestors(group), group] : listAncestors(group)),
    createElement("h2", {}, heading),
    createElement("p", { class: "small", role: "status" }, listButton, !isFiltered && describeGroup(group)),
    isFiltered ? filterDetails() : createGroupDetails(group),
    createYearSection(rows),
    listHeading,
    createDocumentList(rows),
  );
}
