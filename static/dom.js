// The two jobs on the DOM that Python cannot do: noting what the user does before Python is up,
// and patching in new markup quickly. The build puts this ahead of loader.js, in one script.
const early = []; // for Python to replay
for (const type of ["input", "change", "click", "dragover", "drop"]) {
  addEventListener(type, (event) => {
    const files = event.dataTransfer?.types.includes("Files");
    if (files) event.preventDefault(); // or the browser leaves the page for the file
    if (document.documentElement.dataset.state === "loading" && type !== "dragover") {
      early.push({ type, target: event.target, files: [...(event.dataTransfer?.files ?? [])] });
    }
  });
}

function patcher(morphdom) {
  const inert = document.createElement("template").content.ownerDocument;
  return (element, html, keyed) => {
    const next = inert.createElement("div");
    next.innerHTML = html;
    morphdom(element, next, {
      childrenOnly: true,
      getNodeKey: (node) => (keyed && node.id) || undefined,
      onBeforeElUpdated(old, fresh) {
        if (fresh.hasAttribute("data-keep")) return false;
        if (old.open) fresh.open = true; // what the user unfolded stays so
        if (old.type === "text" && old.defaultValue === fresh.defaultValue) {
          fresh.value = old.value; // and so does what they are halfway through typing
        }
        return !old.isEqualNode(fresh);
      },
    });
  };
}
