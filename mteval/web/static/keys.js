// Keyboard shortcuts. A key presses the visible control that names it in `data-key`.

const TEXT_FIELD = "textarea, select, input:not([type=checkbox], [type=radio], [type=number])";
const NUMBER_FIELD_KEYS = /^\d$/;

// The physical key works under any input method. A Latin letter printed on the key comes first,
// so that Y is Y on a German keyboard too.
function names(event) {
  const physical = event.code.replace(/^(Key|Digit|Numpad)/, "") || event.key;
  return /^[a-z]$/i.test(event.key) ? [event.key.toUpperCase(), physical] : [physical];
}

function pressControl(key) {
  const controls = document.querySelectorAll(`[data-key="${CSS.escape(key)}"]`);
  const control = [...controls].find((candidate) => candidate.getClientRects().length);
  control?.click();
  return Boolean(control);
}

function belongsToTarget(key, target) {
  if (target.closest("dialog[open]") || target.matches(TEXT_FIELD)) return true;
  if (target.matches("[type=number]")) return NUMBER_FIELD_KEYS.test(key);
  return key === "Enter" && target.matches("button, a, summary");
}

/** `first(key, event)` sees each shortcut before the controls do, and returns true to keep it. */
export function listenForKeys(first = () => false) {
  let lastShortcut = null;
  document.addEventListener("keydown", (event) => {
    if (event.ctrlKey || event.metaKey || event.altKey || event.isComposing) return;
    const keys = names(event);
    // A held key acts once: it must neither pass items unseen nor type into the field that it opened.
    if (event.repeat && (keys[0] === "Enter" || event.code === lastShortcut)) {
      event.preventDefault();
      return;
    }
    lastShortcut = null;
    if (event.repeat || belongsToTarget(keys[0], event.target)) return;
    if (keys.some((key) => first(key, event) || pressControl(key))) {
      lastShortcut = event.code;
      event.preventDefault();
    }
  });
}
