// The jobs on the DOM that Python cannot do in time: noting what the user does before it is up,
// patching in new markup, and habits of the pointer and keys that involve no state.
// The build puts this ahead of loader.js, in one script.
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

// A button may change what is under the pointer, so the second half of a double click on it does
// nothing. Buttons that are meant to be pressed again and again say so.
let spent = false;
for (const type of ["mousedown", "click"]) {
  const guard = (event) => {
    if (event.detail > 1 && spent) {
      event.preventDefault();
      event.stopImmediatePropagation();
    } else if (type === "click") {
      spent = Boolean(event.target.closest?.("[data-action]:not([data-repeat])"));
    }
  };
  addEventListener(type, guard, { capture: true });
}

// The click that enters a cell selects its text, unless it dragged out a selection of its own.
let entering = null;
addEventListener("mousedown", ({ target }) => {
  entering = target.matches?.("#results input") && target !== document.activeElement ? target : null;
});
addEventListener("click", ({ target }) => {
  if (target === entering && target.selectionStart === target.selectionEnd) target.select();
});
addEventListener("dblclick", ({ target }) => target.matches?.("#results input") && target.select());

// Keys that stand for a click or a move: those on a chart's points, and a button's `data-key`.
addEventListener("keydown", (event) => {
  const { key, target } = event;
  if (!key || event.ctrlKey || event.metaKey || event.altKey) return;
  const click = (element) => element.dispatchEvent(new MouseEvent("click", { bubbles: true }));
  if (target.matches("circle") && ["Enter", " ", "ArrowLeft", "ArrowRight"].includes(key)) {
    event.preventDefault();
    if (key === "ArrowLeft") target.previousElementSibling?.focus();
    else if (key === "ArrowRight") target.nextElementSibling?.focus();
    else click(target);
  } else if (!target.matches("textarea, select, [type=text]") && !event.repeat) {
    const button = document.querySelector(`[data-key="${CSS.escape(key)}"]:enabled`);
    if (button) event.preventDefault();
    button?.click();
  }
});

// Puts a control back to what its markup says, should the page not have taken what was entered.
function settle(control) {
  if (control.options) {
    control.selectedIndex = Math.max([...control.options].findIndex((o) => o.defaultSelected), 0);
  } else if (control.type === "checkbox") {
    control.checked = control.defaultChecked;
  }
}

// Focus stays on its control, even where that has moved or has been drawn afresh.
function refocus(control, otherwise) {
  const named = () => control.name && document.querySelector(`[name="${CSS.escape(control.name)}"]`);
  const same = control.isConnected ? control : document.getElementById(control.id);
  const found = same ?? (control.closest("[data-row]") ? null : named());
  const next = found && !found.matches(":disabled") ? found : otherwise;
  if (next !== document.activeElement) next.focus({ preventScroll: true });
}

function patcher(morphdom) {
  const inert = document.createElement("template").content.ownerDocument;
  const morph = (element, html, keyed) => {
    const next = inert.createElement("div");
    next.innerHTML = html;
    morphdom(element, next, {
      childrenOnly: true,
      getNodeKey: (node) => (keyed && node.id) || undefined,
      onNodeAdded(node) {
        if (node.dataset?.unfold) node.open = true;
      },
      onBeforeElUpdated(old, fresh) {
        if (fresh.hasAttribute("data-keep")) return false;
        if (old.localName === "details") {
          // It stays as the user left it, and unfolds when it gains a new reason to.
          const reason = fresh.dataset.unfold;
          fresh.open = old.open || (Boolean(reason) && reason !== old.dataset.unfold);
        }
        return !old.isEqualNode(fresh);
      },
    });
  };
  return { morph, settle, refocus };
}
