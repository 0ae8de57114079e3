// Usage: node runtime.mjs STAGE. Writes the wasm and the bundled JavaScript to STAGE/out, then runs
// bytecode.py in Pyodide, since only the page's own Python can compile its bytecode.
import { readFileSync, writeFileSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { build } from "esbuild";
import { loadPyodide } from "pyodide";
import { unlinkScript, unlinkWasm } from "./unlink.mjs";

const stage = process.argv[2];
const path = (name) => fileURLToPath(new URL(name, import.meta.url));
const modules = "../../node_modules";
const fromPyodide = (name) => readFileSync(path(`${modules}/pyodide/${name}`));

const bundle = (name, contents, options) =>
  build({
    stdin: { contents, resolveDir: path(modules) },
    outfile: `${stage}/out/${name}`,
    bundle: true,
    minify: true,
    keepNames: true,
    format: "esm",
    logLevel: "error",
    ...options,
  });

// An esbuild plugin that bundles `contents` in place of the file that `filter` matches.
const replacing = (filter, contents) => ({
  name: "replacing",
  setup: (plugin) => plugin.onLoad({ filter }, () => ({ contents })),
});

const { script, isUsed } = unlinkScript(
  String(fromPyodide("pyodide.asm.mjs")),
  String(fromPyodide("pyodide.mjs")),
);
await bundle(
  "pyodide",
  `export { loadPyodide, version } from "./pyodide/pyodide.mjs";
   export { default as createPyodideModule } from "./pyodide/pyodide.asm.mjs";
   export { default as morphdom } from "./morphdom/dist/morphdom-esm.js";`,
  {
    external: ["node:*", "ws"],
    define: { fetch: "freshness.fetch", "WebAssembly.instantiateStreaming": "freshness.instantiate" },
    plugins: [replacing(/pyodide\.asm\.mjs$/, script)],
  },
);
writeFileSync(`${stage}/out/wasm`, unlinkWasm(fromPyodide("pyodide.asm.wasm"), isUsed));

await bundle("pyscript", `export { hooks } from "./@pyscript/core/src/core.js";`, {
  // PyScript's terminal, editor and package installer are never loaded, so they stay out.
  external: ["./plugins/donkey.js", "./3rd-party/*", "../3rd-party/*", "*/toml.js", "*/zip.js", "*/pyodide_graph.js"],
  // Nor are its plugins. Its Python comes compiled, so it need not write that out on each start.
  plugins: [replacing(/src.(plugins|stdlib.pyscript)\.js$/, "export default {}")],
});
const { default: library } = await import(`${modules}/@pyscript/core/src/stdlib/pyscript.js`);
writeFileSync(`${stage}/pyscript.json`, JSON.stringify(library.pyscript));

// The fixed seed gives the same bytecode each time, and it is smaller with no columns for tracebacks.
const pyodide = await loadPyodide({ env: { PYTHONHASHSEED: "0", PYTHONNODEBUGRANGES: "1" } });
pyodide.mountNodeFS("/stage", stage);
pyodide.runPython(readFileSync(path("bytecode.py"), "utf8"));
