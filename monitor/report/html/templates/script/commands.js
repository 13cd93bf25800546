// Commands, each with a button that copies all of it.

const CONFIRMATION_SECONDS = 2;

function copyBySelection(text, source) {
  // Beside its button, since nothing outside an open dialog can be selected.
  const field = Object.assign(make("textarea.offscreen"), { value: text });
  source.after(field);
  field.select();
  const isCopied = document.execCommand("copy");
  field.remove();
  source.focus();
  return isCopied;
}

async function copy(text, source) {
  // A daemon on plain HTTP is no secure context, and there a page has no clipboard object.
  const written = navigator.clipboard?.writeText(text).then(() => true, () => false);
  const isCopied = (written && (await written)) || copyBySelection(text, source);
  source.dataset.label ??= source.textContent;
  source.textContent = isCopied ? "Copied" : "Could not copy";
  setTimeout(() => (source.textContent = source.dataset.label), 1000 * CONFIRMATION_SECONDS);
}

function copyButton(text) {
  const element = button(".button.copy", "Copy", () => copy(text, element));
  element.ariaLive = "polite";
  return element;
}

function command(text) {
  const lines = make("pre", text);
  lines.tabIndex = 0;
  return make("div.command", lines, copyButton(text));
}

// Backticks mark code. A `monitor` command that names its table is complete, and can be copied.
function prose(text, { canCopy = true } = {}) {
  const code = (piece) => [make("code", piece), canCopy && /^monitor \w+ [^-]/.test(piece) && [" ", copyButton(piece)]];
  return text.split(/`(monitor [^`]+|[\w .=-]+)`/).map((piece, position) => (position % 2 ? code(piece) : piece));
}

for (const block of findAll(".manual pre")) block.replaceWith(command(block.textContent.trimEnd()));
