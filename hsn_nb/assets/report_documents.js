// Paged lists of documents, and the reader that shows one.
const PAGE_SIZE = 30;
const MAX_EXCERPT_AUTHORS = 3;
// Lengths in characters.
const FALLBACK_TITLE_LENGTH = 90;
const EXCERPT_LENGTH = 220;
const EXCERPT_LEFT_CONTEXT = 70;
const DOI_PATTERN = /^10\.\d{4,9}\/\S+$/;
const SORT_COLUMNS = { cited: ["Most cited", "citation_count"], newest: ["Newest", "year"] };
const shownCountByList = new Map(); // Back returns to a list with as many pages as it had

function getDocumentTitle(row) {
  return data.documents.title[row] || truncateText(texts[row] ?? "", FALLBACK_TITLE_LENGTH) || `Document ${data.documents.id[row]}`;
}

// The terms to highlight: those of the query, and every spelling of the phrase.
function getHighlightTerms() {
  const phrase = phrasesByText.get(route.phrase);
  const spellings = phrase ? [phrase.text, ...phrase.spellings] : [];
  return [...parseQuery(route.query), ...spellings.map((text) => compileTerm(foldText(text))).filter(Boolean)];
}

const highlightTerms = (text, terms) => highlightSpans(text, findMatchSpans(text, terms));

function createDoiLink(doi) {
  if (!DOI_PATTERN.test(doi ?? "")) return doi;
  const path = doi.split("/").map(encodeURIComponent).join("/");
  return createElement("a", { href: `https://doi.org/${path}`, target: "_blank", rel: "noopener noreferrer" }, `doi:${doi}`);
}

function createCitation(row, maxAuthorCount) {
  const { authors = [], year, source, doi, citation_count: citationCount } = getDocumentRecord(row);
  const authorText = authors.slice(0, maxAuthorCount).join("; ") + (authors.length > maxAuthorCount ? " et al." : "");
  const citationText = citationCount == null ? "" : formatQuantity(citationCount, "citation");
  return createNote(joinNodes([authorText, year, source, citationText, createDoiLink(doi)], " · "));
}

function createExcerpt(row, terms) {
  const text = texts[row] ?? "";
  const [firstMatchStart] = findMatchSpans(text, terms)[0] ?? [0];
  const contextStart = firstMatchStart - EXCERPT_LEFT_CONTEXT;
  const start = contextStart > 0 ? Math.min(text.indexOf(" ", contextStart) + 1 || contextStart, firstMatchStart) : 0;
  const excerpt = (start ? "…" : "") + truncateText(text.slice(start), EXCERPT_LENGTH);
  return createElement("p", { class: "excerpt" }, highlightTerms(excerpt, terms));
}

function createDocumentItem(row, terms, onSelect) {
  const id = data.documents.id[row];
  const title = getDocumentTitle(row);
  const topic = getDocumentGroup(row, "topic");
  const change = ({ target }) => {
    if (target.checked) selectedRows.add(row);
    else selectedRows.delete(row);
    onSelect();
  };
  const isTopicImplied = ["topic", "subtopic"].includes(groupsByKey.get(route.group).level);
  const content = [
    createLink({ document: id }, { class: "title" }, highlightTerms(title, terms)),
    createCitation(row, MAX_EXCERPT_AUTHORS),
    !isTopicImplied && createNote(topic ? [createSwatch(topic.color), getGroupLabel(topic)] : "No topic"),
    createExcerpt(row, terms),
  ];
  const checkbox = createElement("input", { type: "checkbox", checked: selectedRows.has(row), "aria-label": `Select ${title}`, change });
  return createElement("li", { class: "document", "data-id": id }, checkbox, createElement("div", {}, content));
}

function createSortControl() {
  const options = Object.entries(SORT_COLUMNS).filter(([, [, column]]) => data.documents[column]);
  const createOption = ([value, [label]]) => createElement("option", { value, selected: value === route.sort }, label);
  const defaultOption = ["", [route.query ? "Most relevant" : "Most typical"]];
  const change = ({ target }) => navigateTo({ sort: target.value });
  return options.length > 0 && createElement("select", { id: "sort", "aria-label": "Order", change }, [defaultOption, ...options].map(createOption));
}

function sortRows(rows) {
  const values = data.documents[SORT_COLUMNS[route.sort]?.[1]];
  const getValue = (row) => parseFloat(values[row]) || 0;
  return values ? [...rows].sort((first, second) => getValue(second) - getValue(first)) : rows;
}

function createDocumentList(unsortedRows) {
  const rows = sortRows(unsortedRows);
  const listKey = formatRoute({ view: "", table: "", document: "" });
  const terms = getHighlightTerms();
  const exportControls = createExportControls(rows);
  const list = createElement("ol", {});
  const status = createElement("span", { id: "list-status", class: "small" });
  const moreButton = createButton("Show more", () => {
    const firstNewIndex = list.children.length;
    extendList(firstNewIndex + PAGE_SIZE);
    list.children[firstNewIndex].querySelector("a").focus();
  });
  function extendList(count) {
    list.append(...rows.slice(list.children.length, count).map((row) => createDocumentItem(row, terms, exportControls.updateLabel)));
    status.textContent = `${formatCount(list.children.length)} of ${formatCount(rows.length)}`;
    moreButton.hidden = count >= rows.length;
    shownCountByList.set(listKey, count);
  }
  extendList(shownCountByList.get(listKey) ?? PAGE_SIZE);
  const toolbar = createElement("div", { class: "toolbar" }, createSortControl(), exportControls.nodes);
  return [rows.length > 0 && toolbar, list, createElement("div", { class: "toolbar" }, status, moreButton)];
}

// The only subtopic of a topic would repeat it.
const isInformative = (group) => group && (group.level !== "subtopic" || group.parent.children.length > 1);

function renderReader() {
  const reader = getElement("reader");
  const row = data.documents.id.indexOf(route.document);
  if (row < 0) return reader.close();
  const terms = getHighlightTerms();
  const groups = ["theme", "topic", "subtopic"].map((level) => getDocumentGroup(row, level)).filter(isInformative);
  const hasText = data.documents.length[row] > Math.max(data.documents.title[row].length, 1);
  replaceContent(
    reader,
    createElement("div", { class: "toolbar" }, createButton("Close", () => reader.close())),
    createElement("h2", { id: "reader-title" }, highlightTerms(getDocumentTitle(row), terms)),
    createCitation(row, Infinity),
    createElement("p", { class: "text" }, highlightTerms(texts[row] ?? "", terms)),
    hasText && !completeRows.has(row) && createElement("p", { class: "notice" }, "To stay small, this page lacks all or part of this text."),
    createNote(joinNodes(groups.map((group) => createGroupLink(group, {}, getGroupLabel(group))), " › ")),
    createNote(`id ${route.document}`),
  );
  if (!reader.open) reader.showModal();
  reader.scrollTop = 0;
}
