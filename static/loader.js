// Starts Python, hosted or from one file. Everything the calculator does is in freshness.page.
function fail(reason) {
  if (root.dataset.state !== "loading") return;
  root.dataset.state = "failed";
  const sentence = String(reason?.message ?? reason).replace(/\.?$/, ".");
  const linked = root.hasAttribute("data-linked");
  document.getElementById("status").textContent =
    `The calculator could not start: ${sentence}` +
    (linked ? " Reload to try again: your link or earlier work will open once it starts." : "");
}

// PyScript opens IndexedDB to cache packages. This page has none, must store nothing there, and
// may be in a sandbox where opening it throws. So it gets an empty stand-in.
function replaceIndexedDB() {
  const answer = (result) => {
    const request = { result };
    queueMicrotask(() => request.onsuccess({ target: request }));
    return request;
  };
  const store = { getAllKeys: () => answer([]), clear: () => answer() };
  const database = { transaction: () => ({ objectStore: () => store }), close() {} };
  Object.defineProperty(window, "indexedDB", { value: { open: () => answer(database) } });
}

async function start() {
  if (!window.WebAssembly || !window.DecompressionStream) {
    throw Error("it needs a current browser with WebAssembly turned on.");
  }
  if (!canLoadAssets) return handOver();
  replaceIndexedDB();
  const [pyodide, pyscript] = [script("pyodide"), script("pyscript")];
  const wasm = asset("wasm", "application/wasm", WebAssembly.compileStreaming);
  const library = bytes("library");
  // The build points Pyodide's own two downloads at `fetch` and `instantiate` here, so that the
  // wasm compiles while it arrives.
  window.freshness = {
    early,
    packs: (...names) => Promise.all(names.map(pack)),
    fail,
    fetch: async () => ({ ok: true, arrayBuffer: () => library }),
    instantiate: async (_, imports) => {
      const module = await wasm;
      return { module, instance: await WebAssembly.instantiate(module, imports).catch(fail) };
    },
  };
  for (const loading of [wasm, library]) loading.catch(fail);
  const runtime = await import(await pyodide);
  // Pyodide starts now, and PyScript is handed the running interpreter when it asks for one.
  const python = runtime
    .loadPyodide({
      createPyodideModule: runtime.createPyodideModule,
      indexURL: "./",
      packageBaseUrl: "./",
      lockFileContents: manifest.lock,
    })
    .then(async (running) => {
      for (const path of manifest.files) {
        running.FS.mkdirTree(`${running.FS.cwd()}/${path}`.replace(/[^/]*$/, ""));
        running.FS.writeFile(path, await bytes(path));
      }
      return running;
    });
  Object.assign(freshness, patcher(runtime.morphdom));
  Object.assign(freshness, { version: runtime.version, loadPyodide: () => python });
  const { hooks } = await import(await pyscript);
  hooks.main.onReady.add(({ io }) => {
    io.stderr = (error) => {
      console.error(error);
      fail(String(error).trim().split("\n").pop());
    };
  });
  await python;
}

const canLoadAssets = manifest.inline || !(location.protocol === "file:" || origin === "null");
if (manifest.inline && root.hasAttribute("data-saved")) renew(root);
root.removeAttribute("data-saved");
root.toggleAttribute("data-one-file", manifest.inline);
if (canLoadAssets) offerCopies();
addEventListener("unhandledrejection", (event) => fail(event.reason));

if (window.parent === window) {
  start().catch(fail);
} else {
  const report = () =>
    parent.postMessage({ freshnessHeight: Math.ceil(root.getBoundingClientRect().height) }, "*");
  new ResizeObserver(report).observe(root);
  addEventListener("message", ({ source, data }) => {
    if (source !== parent) return;
    if (data === "freshness:height") report();
    if (["light", "dark", "auto"].includes(data?.freshnessTheme)) {
      root.dataset.theme = data.freshnessTheme;
    }
  });
  new IntersectionObserver((entries, observer) => {
    if (!entries.some((entry) => entry.isIntersecting)) return;
    observer.disconnect();
    start().catch(fail);
  }).observe(root);
}
