// A site's back end. The server puts `saved` in front of this: all that the episode has changed.
/* global saved */

/** Stores a change, or with no `value` takes it back. It blocks, so that a judge never runs ahead of it. */
globalThis.save = (key, value) => {
  if (value === undefined) delete saved[key];
  else saved[key] = value;
  const request = new XMLHttpRequest();
  request.open("POST", "/save", false);
  request.setRequestHeader("content-type", "application/json");
  request.send(JSON.stringify({ key, value }));
};
