// Copies of the page: making one that works offline, and coping with one that the browser made.

// Takes a one-file page back to what the build wrote, from whatever a visit has made of it.
function renew(page) {
  const body = page.querySelector("body");
  const carrier = page.querySelector("#carried");
  for (const node of [...body.childNodes]) if (node !== carrier) node.remove();
  body.insertAdjacentHTML("afterbegin", manifest.body);
}

function download(address, name) {
  Object.assign(document.createElement("a"), { href: address, download: name }).click();
}

function downloadData(data, name) {
  const address = URL.createObjectURL(new Blob([data]));
  download(address, name);
  setTimeout(() => URL.revokeObjectURL(address), 60_000);
}

async function saveOneFile() {
  if (manifest.inline) {
    // A page on disk may not read its own file, so it writes itself out, without the user's data.
    await parsed;
    const copy = root.cloneNode(true);
    renew(copy);
    const html = `<!doctype html>\n<html lang="en" data-state="loading">${copy.innerHTML}</html>`;
    downloadData(html, "freshness.html");
  } else {
    download("freshness.html", "freshness.html");
  }
  dispatchEvent(new Event("freshness:saved"));
}

function offerCopies() {
  addEventListener("keydown", (event) => {
    // On a keyboard with no Latin letters, shortcuts go by the key's place.
    const isS = /^[a-z]$/i.test(event.key) ? /s/i.test(event.key) : event.code === "KeyS";
    const saving = isS && (event.ctrlKey || event.metaKey) && !event.shiftKey && !event.altKey;
    if (!saving || parent !== window) return;
    event.preventDefault();
    if (!event.repeat) saveOneFile();
  });
  addEventListener("click", async (event) => {
    const link = event.target.closest?.("a[data-wheel]");
    if (!link || !manifest.inline) return;
    event.preventDefault();
    downloadData(await bytes("wheel"), link.getAttribute("href"));
  });
  // Should the browser save this visit, the line that its copy shows can then link back here.
  if (location.protocol.startsWith("http")) {
    document.querySelector("#saved-copy a").href = location.origin + location.pathname;
  }
}

// A page with no origin cannot fetch its neighbours, so it hands over to freshness.html. Away from
// a host, it first checks that it has neighbours: an image is the one thing that it may load.
function handOver() {
  const go = () => location.replace(`freshness.html${location.hash}`);
  if (location.protocol.startsWith("http")) return go();
  const alone = () => Object.assign(root.dataset, { state: "failed", alone: "" });
  Object.assign(new Image(), { onload: go, onerror: alone, src: manifest.beacon });
}
