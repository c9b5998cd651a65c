// The page's state is the URL fragment, so Back, reload and a copied address all restore it.
const ROUTE_FIELDS = ["view", "group", "phrase", "query", "year", "sort", "table", "document"];
const NO_FILTERS = { group: "", phrase: "", query: "", year: "", document: "" };
let route;

function readRoute() {
  const parameters = new URLSearchParams(location.hash.slice(1));
  const fields = Object.fromEntries(ROUTE_FIELDS.map((name) => [name, parameters.get(name) ?? ""]));
  if (!groupsByKey.has(fields.group)) fields.group = "";
  if (!phrasesByText.has(fields.phrase)) fields.phrase = "";
  return { ...fields, query: fields.query.trim().slice(0, data.searchRules.maxQueryLength) };
}

function formatRoute(changes) {
  return `#${new URLSearchParams(Object.entries({ ...route, ...changes }).filter(([, value]) => value))}`;
}

function navigateTo(changes, { replace = false } = {}) {
  if (replace) location.replace(formatRoute(changes));
  else location.hash = formatRoute(changes);
}

const createLink = (changes, attributes, ...children) => createElement("a", { href: formatRoute(changes), ...attributes }, children);
const createGroupLink = (group, attributes, ...children) => createLink({ ...NO_FILTERS, group: group.key }, attributes, children);

function createBreadcrumbs(ancestors) {
  const links = ancestors.map((ancestor) => createGroupLink(ancestor, {}, getGroupLabel(ancestor)));
  return createElement("nav", { class: "small", "aria-label": "Parent groups" }, joinNodes(links, " › "));
}
