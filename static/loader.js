// Starts Python. One loader serves every use: its bytes come from files beside the page or, in
// freshness.html, from the page itself. Everything the calculator does is in freshness.page.
(() => {
  const root = document.documentElement;
  const manifest = JSON.parse(document.getElementById("manifest").textContent);
  root.toggleAttribute("data-one-file", manifest.inline);

  function fail(reason) {
    if (root.dataset.state !== "loading") return;
    root.dataset.state = "failed";
    document.getElementById("status").textContent =
      `The calculator could not start: ${reason?.message ?? reason}`;
  }

  async function gzipped(name) {
    const file = manifest.assets[name];
    if (manifest.inline) {
      const find = () => document.querySelector(`script[data-asset="${name}"]`);
      if (document.readyState === "loading" && !find()?.nextSibling) {
        await new Promise((done) => addEventListener("DOMContentLoaded", done));
      }
      if (!find()) throw Error("this file is incomplete. Download it again.");
      const text = find().textContent;
      return new Response(
        Uint8Array.fromBase64?.(text) ?? Uint8Array.from(atob(text), (c) => c.charCodeAt(0)),
      );
    }
    const response = await fetch(file);
    if (!response.ok) throw Error(`the host answered ${response.status}`);
    return response;
  }

  // Assets are stored gzipped and typed here, so the host's compression and MIME types don't matter.
  async function asset(name, type, use) {
    try {
      const stream = (await gzipped(name)).body.pipeThrough(new DecompressionStream("gzip"));
      return await use(new Response(stream, { headers: { "content-type": type } }));
    } catch (error) {
      throw Error(`${manifest.assets[name]} did not load (${error.message}).`);
    }
  }
  const bytes = (name) => asset(name, "", async (data) => new Uint8Array(await data.arrayBuffer()));
  const script = (name) =>
    asset(name, "text/javascript", async (data) => URL.createObjectURL(await data.blob()));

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
    if (!manifest.inline && (location.protocol === "file:" || window.origin === "null")) {
      // A page with no origin cannot fetch its own files. The one-file page needs none.
      return location.replace(`freshness.html${location.hash}`);
    }
    replaceIndexedDB();
    const [pyodide, pyscript] = [script("pyodide"), script("pyscript")];
    const wasm = asset("wasm", "application/wasm", WebAssembly.compileStreaming);
    const library = bytes("library");
    // The build points Pyodide's own two downloads at `fetch` and `instantiate` here, so that the
    // wasm compiles while it arrives.
    window.freshness = {
      early,
      bytes,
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
    const morph = patcher(runtime.morphdom);
    Object.assign(freshness, { morph, version: runtime.version, loadPyodide: () => python });
    const { hooks } = await import(await pyscript);
    hooks.main.onReady.add(({ io }) => {
      io.stderr = (error) => {
        console.error(error);
        fail(String(error).trim().split("\n").pop());
      };
    });
    await python;
  }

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
})();
