// The notice at the foot of the window.

const PASSING_MILLISECONDS = 6000;

const troubles = new Map();

function show() {
  const notice = document.getElementById("notice");
  notice.textContent = [...troubles.values()].at(-1) ?? "";
  notice.hidden = troubles.size === 0;
}

/** It stays until `source` is cleared. */
export function warn(source, failure) {
  if (failure.name === "AbortError") return;
  troubles.set(source, failure.message);
  show();
}

export function clearNotice(source) {
  if (troubles.delete(source)) show();
}

export function clearNotices() {
  troubles.clear();
  show();
}

/** For a few seconds. */
export function notify(failure) {
  warn(failure, failure);
  setTimeout(() => clearNotice(failure), PASSING_MILLISECONDS);
}
