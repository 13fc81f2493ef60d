// The address, `#/page/id?query`, and where each entry of the history was scrolled to.

export function address(page = "", id = "", query = {}) {
  const given = String(new URLSearchParams(Object.entries(query).filter(([, value]) => value)));
  return `#/${page}${id && `/${id}`}${given && `?${given}`}`;
}

export function currentAddress() {
  const [path, ...query] = location.hash.split("?");
  const [, page = "", id = ""] = path.split("/");
  return { page, id: encodeURIComponent(id), query: Object.fromEntries(new URLSearchParams(query.join("?"))) };
}

history.scrollRestoration = "manual";
let entry;

/** Without loading the page again, and without a new entry in the history. Ignored if the page has been left. */
export function setQuery(query) {
  const { page, id } = currentAddress();
  const wanted = address(page, id, query);
  if (history.state === entry && wanted !== location.hash) history.replaceState(history.state, "", wanted);
}

addEventListener("scroll", () => sessionStorage.setItem(entry, scrollY));

/** Call it on coming to a page. Returns how far down that entry of the history was left. */
export function arrive() {
  if (!history.state) history.replaceState(`scroll ${Date.now()}`, "");
  entry = history.state;
  return Number(sessionStorage.getItem(entry));
}
