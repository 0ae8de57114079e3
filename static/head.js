// Runs before the first paint, so that an embed never flashes the full page or the wrong theme.
(() => {
  const root = document.documentElement;
  // A copy from the browser's Save page arrives with the marks of the visit that it was saved in.
  const saved = root.hasAttribute("data-visited");
  for (const name of root.getAttributeNames()) if (name !== "lang") root.removeAttribute(name);
  const { dataset } = root;
  if (saved) dataset.saved = "";
  dataset.visited = "";
  dataset.state = "loading";

  const link = new URLSearchParams(location.hash.slice(1));
  if (link.get("embed") === "1") dataset.embed = "";
  if (link.has("theme")) dataset.theme = link.get("theme");
  if (window.origin === "null") dataset.opaque = "";
  // "linked" means that the page will open on something other than the example drawn in it.
  if ([...link.keys()].some((key) => link.get(key) && !["v", "embed", "theme"].includes(key))) {
    dataset.linked = "";
  }
  try {
    if (parent === window && sessionStorage.getItem("freshness.data")) dataset.linked = "";
  } catch {} // storage may be blocked
})();
