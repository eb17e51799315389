// What the everyday sites share. It follows store.js.
/* global save, saved */

globalThis.escaped = (text) => String(text).replace(/[&<>"']/g, (sign) => `&#${sign.charCodeAt(0)};`);
globalThis.rows = (items, row) => items.map(row).join("");
globalThis.asked = new URLSearchParams(location.search);
globalThis.flip = (key) => save(key, saved[key] ? undefined : true);

/** A single-page app that draws all of `<main>` anew after a click on `data-do="action argument"` or a submit. */
globalThis.app = (view, actions = {}) => {
  const main = document.querySelector("main");
  function draw() {
    main.innerHTML = view();
    main.querySelector("dialog")?.showModal();
  }
  main.addEventListener("click", ({ target }) => {
    const [action, ...argument] = target.closest("[data-do]")?.dataset.do.split(" ") ?? [];
    if (!action) return;
    actions[action](argument.join(" "));
    draw();
  });
  main.addEventListener("submit", (event) => {
    if (!event.target.dataset.submit) return;
    event.preventDefault();
    actions[event.target.dataset.submit](Object.fromEntries(new FormData(event.target)));
    draw();
  });
  draw();
};

/** The fields that differ from how the page drew them. */
function changes(form) {
  const changed = {};
  for (const field of form.querySelectorAll("[name]")) {
    const { name, type, value, checked, defaultChecked } = field;
    if (type === "checkbox") {
      if (checked !== defaultChecked) changed[name] = checked;
    } else if (type === "radio") {
      if (checked && !defaultChecked) changed[name] = value;
    } else {
      const first = field.options ? (field.querySelector("[selected]") ?? field.options[0]).value : field.defaultValue;
      if (value !== first) changed[name] = value;
    }
  }
  return changed;
}

// `<form data-saves="KEY" data-done="Words">` gives way to the words, unless it has `data-stays`.
addEventListener("submit", (event) => {
  const form = event.target;
  if (!form.dataset.saves) return;
  event.preventDefault();
  const changed = changes(form);
  const stays = "stays" in form.dataset;
  save(form.dataset.saves, stays && Object.keys(changed).length === 0 ? undefined : changed);
  const notice = Object.assign(document.createElement("p"), { role: "status", textContent: form.dataset.done });
  form.querySelector("[role=status]")?.remove();
  if (stays) form.append(notice);
  else form.replaceWith(notice);
});
