// Runs before the first paint, so that an embed never flashes the full page or the wrong theme.
(() => {
  const link = new URLSearchParams(location.hash.slice(1));
  const { dataset } = document.documentElement;
  if (link.get("embed") === "1") dataset.embed = "";
  if (link.has("theme")) dataset.theme = link.get("theme");
  if (window.origin === "null") dataset.opaque = "";
  if (link.has("model") || link.has("documents")) dataset.linked = "";
  try {
    if (parent === window && sessionStorage.getItem("freshness.data")) dataset.linked = "";
  } catch {} // storage may be blocked
})();
