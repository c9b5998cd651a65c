// Start the page, and render it again whenever the route changes.
const SEARCH_DEBOUNCE_MS = 120;
const VIEWS = {
  overview: { label: "Overview", render: renderTreemap },
  map: { label: "Map", render: renderMap },
  trends: { label: "Trends", render: (view) => renderEstimates(view, data.trends), isAvailable: () => data.trends.length },
  compare: { label: "Compare", render: (view) => renderEstimates(view, data.comparisons), isAvailable: () => data.comparisons.length },
  methods: { label: "Methods", render: (view) => replaceContent(view, getElement("methods").content.cloneNode(true)) },
};
const searchBox = getElement("search");
let isSearchReady = false;

function renderStage(rows) {
  const names = Object.keys(VIEWS).filter((name) => VIEWS[name].isAvailable?.() ?? true);
  const current = names.includes(route.view) ? route.view : names[0];
  const createTab = (name) =>
    createLink({ view: name, table: "" }, { id: `tab-${name}`, "aria-current": name === current && "page" }, VIEWS[name].label);
  replaceContent(getElement("tabs"), names.map(createTab));
  VIEWS[current].render(getElement("view"), rows);
}

// Rendering replaces the focused element: focus its successor, or else the details.
function restoreFocus(previousElement) {
  if (previousElement.isConnected) return;
  (getElement(previousElement.id) ?? getElement("panel")).focus({ preventScroll: true });
}

// `hasNewTexts` renders again what shows texts, although the route is the same.
function renderPage({ hasNewTexts = false } = {}) {
  const previous = route ?? {};
  route = readRoute();
  const hasChanged = (...names) => names.some((name) => route[name] !== previous[name]);
  if (hasChanged("query") && searchBox.value.trim() !== route.query) searchBox.value = route.query;
  if (route.query && !isSearchReady) return replaceContent(getElement("panel"), createNote("Searching…"));

  const focusedElement = document.activeElement;
  const panel = getElement("panel");
  const wasInPanel = panel.contains(focusedElement) || getElement("view").querySelector(".scrolling")?.contains(focusedElement);
  const isNewSelection = hasChanged("group", "phrase", "query", "year");
  const isStageStale = isNewSelection || hasChanged("view", "sort", "table") || (hasNewTexts && route.query);
  if (isStageStale || hasNewTexts) {
    const rows = selectRows(route);
    document.body.classList.toggle("searching", Boolean(route.query));
    if (isStageStale) renderStage(rows);
    renderPanel(rows);
  }
  if (isNewSelection) panel.scrollTop = 0;
  if (isNewSelection && wasInPanel) panel.scrollIntoView();
  if (isSearchReady) renderReader();
  if (!getElement("reader").open) restoreFocus(focusedElement);
}

// A search is over all documents. Refining a query replaces its history entry.
function submitSearch() {
  const query = searchBox.value.trim();
  if (query !== route.query) navigateTo({ ...NO_FILTERS, sort: "", query }, { replace: Boolean(route.query && query && !route.group) });
}

function addPageListeners() {
  let debounceTimer;
  searchBox.addEventListener("input", () => {
    clearTimeout(debounceTimer);
    debounceTimer = setTimeout(submitSearch, SEARCH_DEBOUNCE_MS);
  });
  searchBox.form.addEventListener("submit", (event) => {
    event.preventDefault();
    submitSearch();
  });
  const reader = getElement("reader");
  reader.addEventListener("close", () => !reader.open && route.document && navigateTo({ document: "" }));
  addEventListener("hashchange", () => renderPage());
  // A phone's height changes whenever its address bar slides, which does not resize the stage.
  const getStageSize = () => `${innerWidth} ${getElement("view").clientHeight}`;
  let stageSize = getStageSize();
  addEventListener("resize", () => {
    if (stageSize !== getStageSize() && (isSearchReady || !route.query)) renderStage(selectRows(route));
    stageSize = getStageSize();
  });
}

async function startPage() {
  await loadData();
  renderPage();
  addPageListeners();
  if (searchBox.value) submitSearch(); // typed before the listeners existed
  await loadTexts();
  await foldDocuments();
  isSearchReady = true;
  renderPage({ hasNewTexts: true });
  document.body.dataset.ready = "true";
}

startPage();
