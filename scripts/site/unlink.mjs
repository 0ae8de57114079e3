// Takes dynamic linking out of Pyodide. It exports every symbol of CPython and libc, and indexes
// them on each start, for compiled extension modules to link against. This page loads none.

const EXPORT_SECTION = 7;

function edit(text, old, replacement) {
  if (text.split(old).length !== 2) throw Error(`This Pyodide does not have one "${old}".`);
  return text.replace(old, () => replacement);
}

// Returns Pyodide's JavaScript with its unused exports left out, and a test of which are used.
export function unlinkScript(script, otherScript) {
  // "var _a,_b;function assignWasmExports(wasmExports){_a=Module["_a"]=wasmExports["a"];…}"
  const [block, variables, assignments] = script.match(
    /var ([\w$,]+);function assignWasmExports\(wasmExports\)\{([^}]+)\}/,
  );
  const words = new Set((edit(script, block, "") + otherScript).match(/[\w$]+/g));
  const isUsed = (name) => words.has(name) || words.has(`_${name}`);
  const kept = assignments.split(";").filter((one) => isUsed(one.match(/wasmExports\["(.+)"/)[1]));
  const assigned = new Set(kept.join().match(/[\w$]+/g));
  const declared = variables.split(",").filter((name) => assigned.has(name));
  const trimmed = `var ${declared};function assignWasmExports(wasmExports){${kept.join(";")}}`;

  script = edit(script, block, trimmed);
  script = edit(script, "updateGOT(origExports);", "");
  script = edit(script, "updateTableMap(0,wasmTable.length)", "");
  // It would compile a small module for the address of each OpenGL function.
  const linking = "Object.entries(GOT)){if(entry.value==-1";
  script = edit(script, linking, `${linking}&&!symName.startsWith("emscripten_gl")`);
  return { script, isUsed };
}

// Returns the wasm with only the used exports. See the WebAssembly specification, "Binary Format".
export function unlinkWasm(wasm, isUsed) {
  let at = 8; // past the magic number and the version
  function readNumber() {
    let number = 0;
    for (let scale = 1; ; scale *= 128) {
      const byte = wasm[at++];
      number += (byte % 128) * scale;
      if (byte < 128) return number;
    }
  }
  while (wasm[at++] !== EXPORT_SECTION) {
    const size = readNumber();
    at += size;
  }
  const before = wasm.subarray(0, at);
  readNumber(); // the section's size
  const kept = [];
  for (let left = readNumber(); left > 0; left--) {
    const start = at;
    const length = readNumber();
    const name = wasm.toString("utf8", at, at + length);
    at += length + 1; // past the name and the kind
    readNumber(); // the index
    if (isUsed(name)) kept.push(wasm.subarray(start, at));
  }
  const section = Buffer.concat([numberBytes(kept.length), ...kept]);
  return Buffer.concat([before, numberBytes(section.length), section, wasm.subarray(at)]);
}

function numberBytes(number) {
  const bytes = [];
  for (; number >= 128; number >>= 7) bytes.push(128 + (number % 128));
  return Buffer.from([...bytes, number]);
}
