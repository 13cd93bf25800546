// What the words in a filter box mean. A row must match every word.

const escaped = (text) => text.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&");

function patternOf(word, isWholeLabel) {
  const glob = escaped(word.replace(/\*+/g, "*")).replaceAll("\\*", ".*").replaceAll("\\?", ".");
  // A whole label is meant exactly, so that team=data leaves out team=data-science.
  if (/[*?]/.test(word) || isWholeLabel) return new RegExp(`^${glob}$`);
  // Any other word must begin a word of a name: `ods` is in ods.orders, and not in dwd.goods.
  return new RegExp(/^[a-z0-9]/.test(word) ? `(^|[^a-z0-9])${glob}` : glob);
}

// `termsOf` gives the texts to search in a row. `keywords` has tests for the words that mean something else.
function matching(rows, text, termsOf, keywords = new Map()) {
  const terms = (row) => (row.terms ??= termsOf(row).filter(Boolean).map((term) => term.toLowerCase()));
  const tests = text.toLowerCase().split(/\s+/).filter(Boolean).map((word) => {
    const pattern = patternOf(word, word.includes("=") && rows.some((row) => terms(row).includes(word)));
    return keywords.get(word) ?? ((row) => terms(row).some((term) => pattern.test(term)));
  });
  return rows.filter((row) => tests.every((test) => test(row)));
}
