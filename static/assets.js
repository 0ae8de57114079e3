// The page's gzipped assets, from files beside it or, in freshness.html, from the page itself.
// The build puts dom.js, this, saving.js and loader.js in one script, in that order.
const root = document.documentElement;
const manifest = JSON.parse(document.getElementById("manifest").textContent);
const STALL_MS = 10_000;

const parsed = new Promise((done) => addEventListener("DOMContentLoaded", done));

async function carried(name) {
  const find = () => document.querySelector(`script[data-asset="${name}"]`);
  if (!find()?.nextSibling) await parsed; // the parser may be halfway through it
  if (!find()) throw Error("this file is incomplete, so download it again");
  const text = find().textContent;
  const data = Uint8Array.fromBase64?.(text) ?? Uint8Array.from(atob(text), (c) => c.charCodeAt(0));
  return new Response(data).body;
}

async function fetched(name, signal) {
  const response = await fetch(manifest.assets[name], { signal });
  if (!response.ok) throw Error(`the host answered ${response.status}`);
  return response.body;
}

// Assets are unpacked and typed here, so the host's compression and MIME types don't matter.
async function asset(name, type, use, signal) {
  try {
    const gzipped = await (manifest.inline ? carried(name) : fetched(name, signal));
    const stream = gzipped.pipeThrough(new DecompressionStream("gzip"));
    return await use(new Response(stream, { headers: { "content-type": type } }));
  } catch (error) {
    const reason = (signal?.reason ?? error).message.replace(/\.$/, "");
    throw Error(`${manifest.assets[name] ?? name} did not load (${reason}).`);
  }
}

const bytes = (name) => asset(name, "", async (data) => new Uint8Array(await data.arrayBuffer()));
const script = (name) =>
  asset(name, "text/javascript", async (data) => URL.createObjectURL(await data.blob()));

// A library for a running page. The user is waiting on it, so a download that stalls is given up.
async function downloadPack(name) {
  const download = new AbortController();
  let timer;
  function keepWaiting() {
    clearTimeout(timer);
    timer = setTimeout(() => download.abort(Error("the host stopped answering")), STALL_MS);
  }
  async function collect({ body }) {
    const reader = body.getReader();
    const chunks = [];
    for (let next; !(next = await reader.read()).done; keepWaiting()) chunks.push(next.value);
    return new Uint8Array(await new Blob(chunks).arrayBuffer());
  }
  keepWaiting();
  return asset(name, "", collect, download.signal).finally(() => clearTimeout(timer));
}

const arriving = new Map(); // so that a pack which two jobs need is downloaded once
function pack(name) {
  if (!arriving.has(name)) {
    arriving.set(name, downloadPack(name).finally(() => arriving.delete(name)));
  }
  return arriving.get(name);
}
