// Usage: node runtime.mjs STAGE. Bundles the JavaScript runtimes into STAGE/out, then runs
// bytecode.py in Pyodide, since only the page's own Python can compile its bytecode.
import { readFileSync, writeFileSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { build } from "esbuild";
import { loadPyodide } from "pyodide";

const stage = process.argv[2];
const path = (name) => fileURLToPath(new URL(name, import.meta.url));
const modules = "../../node_modules";

const bundle = (name, contents, external, define = {}) =>
  build({
    stdin: { contents, resolveDir: path(modules) },
    outfile: `${stage}/out/${name}`,
    bundle: true,
    minify: true,
    keepNames: true,
    format: "esm",
    logLevel: "error",
    external,
    define,
  });

await bundle(
  "pyodide",
  `export { loadPyodide, version } from "./pyodide/pyodide.mjs";
   export { default as createPyodideModule } from "./pyodide/pyodide.asm.mjs";
   export { default as morphdom } from "./morphdom/dist/morphdom-esm.js";`,
  ["node:*", "ws"],
  { fetch: "freshness.fetch", "WebAssembly.instantiateStreaming": "freshness.instantiate" },
);
// PyScript's terminal, editor and package installer are never loaded, so they stay out.
const unused = ["xterm*", "codemirror_*", "codemirror-B*", "zip-*", "pyodide_graph*", "toml-*"];
await bundle(
  "pyscript",
  `export { hooks } from "./@pyscript/core/dist/core.js";`,
  unused.map((name) => `./${name}`),
);

const { default: library } = await import(`${modules}/@pyscript/core/src/stdlib/pyscript.js`);
writeFileSync(`${stage}/pyscript.json`, JSON.stringify(library.pyscript));

const pyodide = await loadPyodide({ env: { PYTHONHASHSEED: "0" } }); // for the same bytes each time
pyodide.mountNodeFS("/stage", stage);
pyodide.runPython(readFileSync(path("bytecode.py"), "utf8"));
