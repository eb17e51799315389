import assert from "node:assert/strict";
import { test } from "node:test";
import { driver, saved } from "./driver.mjs";

const it = driver();
const log = () => it.page(() => window.log);
const LOG = "<script>window.log = []</script>";

test("typing replaces the content key by key, in any script and over several lines", async () => {
  const page = await it.open(`${LOG}<input aria-label=Name value=old onkeydown="log.push([event.key, event.code, event.keyCode].join())" onchange="log.push('change')">
    <textarea id=notes aria-label=Notes onkeydown="if (event.key === 'Enter') log.push('sent')">old</textarea>`);
  assert.equal((await it.ok("type", { ...page.at("Name"), text: "A1" })).value, "A1");
  assert.deepEqual(await log(), ["Backspace,Backspace,8", "A,KeyA,65", "1,Digit1,49", "change"]);
  for (const text of ["你好 👩‍👩‍👧\nمرحبا\tend", "long line\n".repeat(500), ""]) {
    await it.ok("type", { ...page.at("Notes"), text });
    assert.equal(await it.page(() => notes.value), text);
  }
  assert.ok(!(await log()).includes("sent"));
});

test("a page that reformats a text is a success, and one that refuses it an error", async () => {
  const page = await it.open(`<input aria-label=Phone oninput="value = value.replace(/\\D/g, '').replace(/(\\d{3})(?=\\d)/g, '$1-')">
    <input aria-label=Fixed value=keep oninput="value = 'keep'"><input aria-label=Locked readonly onclick="window.log = 'picker'">
    <input aria-label=Short id=short maxlength=3 value=abc><input type=password aria-label=Key><button>Go</button>`);
  const type = (name, text) => ({ ...page.at(name), text });
  assert.equal((await it.ok("type", type("Phone", 5551234))).value, "555-123-4");
  assert.match(await it.fails("type", type("Phone", "letters")), /did not accept/);
  assert.match(await it.fails("type", type("Fixed", "new")), /did not accept.*"keep"/);
  assert.match(await it.fails("type", type("Locked", "x")), /read-only/);
  assert.match(await it.fails("type", type("Short", "abcdef")), /at most 3/);
  assert.match(await it.fails("type", type("Go", "x")), /does not take text/);
  await it.ok("click", page.at("Locked"));
  assert.deepEqual([await log(), await it.page(() => short.value)], ["picker", "abc"]);
  const secret = await it.ok("type", type("Key", "hunter22"));
  assert.deepEqual([secret.value, secret.target.secret], ["(hidden)", true]);
  assert.doesNotMatch(JSON.stringify(secret), /hunter22/);
});

test("text arrives whole in fields that redraw, answer late, move the caret, keep a prefix or open a copy", async () => {
  const page = await it.open(`<p id=holder></p><input id=late aria-label=Late><input id=mask aria-label=Mask>
    <input aria-label=Prefix value="https://" oninput="if (!value.startsWith('https://')) value = 'https://'">
    <input aria-label=Search onfocus="copy.hidden = false; copy.focus()"><input id=copy aria-label=Search hidden><script>
    (function draw(value) {
      holder.replaceChildren(Object.assign(document.createElement("input"), { value, ariaLabel: "Redrawn", oninput: ({ target }) => draw(target.value).focus() }));
      return holder.firstChild;
    })("old");
    let state = "";
    late.oninput = () => { const next = late.value; late.value = state; setTimeout(() => (late.value = state = next)) };
    mask.oninput = () => {
      const digits = [...mask.value.replace(/\\D/g, "")];
      mask.value = "(__) __".replace(/_/g, () => digits.shift() ?? "_");
      mask.setSelectionRange(0, 0);
      setTimeout(() => mask.setSelectionRange(mask.value.indexOf("_"), mask.value.indexOf("_")));
    }</script>`);
  const texts = { Redrawn: "abc", Late: "abc", Mask: "1234", Prefix: "https://a.test", Search: "oslo" };
  const { fields } = await it.ok("fill_form", { fields: Object.entries(texts).map(([name, value]) => ({ ...page.at(name), value })) });
  const held = await it.page(() => [...document.querySelectorAll("input")].map(({ value }) => value).filter(Boolean));
  assert.deepEqual(held, Object.values({ ...texts, Mask: "(12) 34" }));
  assert.deepEqual(fields.map(({ value }) => value), held);
});

test("a number runs on through its boxes, tags become chips, and a change is announced once", async () => {
  const boxes = (name, limit) => [name, "", ""].map((label) => `<span><span><input size=2 value=9 aria-label="${label}" ${limit}></span></span>`).join("");
  const page = await it.open(`${LOG}<input aria-label=Once onchange="log.push(value)"><p>${boxes("Phone", "maxlength=2")}</p><p>${boxes("Digits", "")}</p>
    <p><input aria-label=Tags onkeydown="if (event.key === ',') { this.before(value + ' '); value = ''; return false }"></p><script>
    const all = [...document.querySelectorAll("[size]")];
    all.forEach((box, at) => (box.oninput = () => box.value.length >= box.maxLength && box.value && at % 3 < 2 && all[at + 1].focus()))</script>`);
  const texts = { Once: "a", Phone: "123456", Digits: "789", Tags: "red,green," };
  const { fields } = await it.ok("fill_form", { fields: Object.entries(texts).map(([name, value]) => ({ ...page.at(name), value })) });
  assert.deepEqual(fields.map(({ value }) => value), ["a", "123456", "789", ""]);
  assert.deepEqual([await it.page(() => all.map(({ value }) => value).join()), await log()], ["12,34,56,7,8,9", ["a"]]);
});

test("a form is filled in one action, with an outcome for each field", async () => {
  const inputs = { date: "2025-03-31", time: "14:30", number: "-12.5", range: "70", color: "#ff8800" };
  const page = await it.open(`${LOG}<form id=form onchange="log.push(event.target.name)">
    ${Object.keys(inputs).map((type) => `<input type=${type} name=${type} aria-label=${type} step=any>`).join("")}
    <input type=checkbox name=box aria-label=box onchange="later.disabled = false"><select id=later name=list aria-label=list disabled><option>A<option>B</select>
    <input type=month aria-label=month></form>`);
  const values = { ...inputs, box: true, list: "B" };
  const { fields } = await it.ok("fill_form", { fields: Object.entries(values).map(([name, value]) => ({ ...page.at(name), value })) });
  assert.deepEqual(await it.page(() => Object.fromEntries(new FormData(form))), { ...inputs, box: "on", list: "B" });
  assert.deepEqual([...new Set(await log())], [...Object.keys(inputs), "box", "list"]);
  assert.deepEqual(fields.map((field) => field.value ?? field.checked), [...Object.values(inputs), true, "B"]);
  assert.match(await it.fails("fill_form", { fields: [{ ...page.at("month"), value: "March" }] }), /^Field \[\d+\] "month" failed.*ISO month/);
});

test("editors take text: a plain one, one with its own model, one behind a hidden textarea, and a row of code boxes", async () => {
  const page = await it.open(`<div id=plain contenteditable aria-label=Plain><p>old <b>text</b></p></div>
    <div id=model contenteditable aria-label=Model style="white-space:pre">old</div>
    <div style="position:relative;height:60px" onmousedown="event.preventDefault(); feed.focus()"><textarea id=feed aria-label=Code style="position:absolute;opacity:0;width:1px;height:1px"></textarea><pre id=view></pre></div>
    <div id=boxes oninput="event.target.value && event.target.nextElementSibling?.focus()"><input maxlength=1 aria-label=Boxes><input maxlength=1><input maxlength=1></div><script>
    model.addEventListener("beforeinput", (event) => {
      event.preventDefault();
      window.state = model.textContent = event.inputType.startsWith("delete") ? "" : model.textContent + (event.data ?? "\\n");
    });
    feed.addEventListener("input", () => { view.textContent += feed.value; feed.value = "" })</script>`);
  for (const name of ["Plain", "Model", "Code"]) assert.equal((await it.ok("type", { ...page.at(name), text: "one\ntwo" })).value, "one\ntwo", name);
  await it.ok("type", { ...page.at("Boxes"), text: "123" });
  assert.deepEqual(await it.page(() => [window.state, [...boxes.children].map((box) => box.value).join("")]), ["one\ntwo", "123"]);
});

test("native lists take labels or values, and name their options when none matches", async () => {
  const page = await it.open(`${LOG}<select aria-label=One onchange="log.push(value)"><option value=no>Norway<option value=pe>Peru<option disabled>Chad</select>
    <select id=many multiple aria-label=Many><option selected>a<option>b<option>c</select>`);
  assert.equal((await it.ok("select", { ...page.at("One"), options: "peru" })).value, "Peru");
  await it.ok("select", { ...page.at("One"), options: ["no"] });
  assert.match(await it.fails("select", { ...page.at("One"), options: ["Mars"] }), /"Norway", "Peru"/);
  assert.match(await it.fails("select", { ...page.at("One"), options: ["Chad"] }), /disabled/);
  assert.deepEqual(await log(), ["pe", "no"]);
  assert.equal((await it.ok("select", { ...page.at("Many"), options: ["b", "c"] })).value, "b, c");
});

test("a combobox is waited for while its options load, and searched if it has to be", async () => {
  const page = await it.open(`${LOG}<div id=drawn role=combobox aria-label=Drawn aria-expanded=false tabindex=0>None</div>
    <input id=typed role=combobox aria-label=Typed aria-controls=list><ul id=list role=listbox></ul><script>
    const load = (box, labels) => setTimeout(() => list.replaceChildren(...labels.map((label) => Object.assign(document.createElement("li"), {
      role: "option", textContent: label, onclick() { log.push(label); box.value = box.textContent = label; box.ariaExpanded = false; list.replaceChildren() },
    }))), 400);
    drawn.onclick = () => { drawn.ariaExpanded = true; load(drawn, ["Red", "Green"]) };
    typed.oninput = () => load(typed, ["Oslo West", "Oslo"].filter((label) => typed.value && label.startsWith(typed.value)))</script>`);
  assert.equal((await it.ok("select", { ...page.at("Drawn"), options: ["Green"] })).value, "Green");
  assert.equal((await it.ok("select", { ...page.at("Typed"), options: ["Oslo"] })).value, "Oslo");
  assert.deepEqual(await log(), ["Green", "Oslo"]);
});

test("a button that was clicked to open a list, and had none, is said to have been clicked", async () => {
  const page = await it.open(`${LOG}<button onclick="log.push('archived')">Archive</button><button onclick="log.push('saved')">Save</button>`);
  assert.match(await it.fails("select", { ...page.at("Archive"), options: ["Old"] }), /was clicked.*may have had an effect/);
  assert.match(await it.fails("select", { ...page.at("Save"), options: ["Old"] }), /offers no options/);
  assert.deepEqual(await log(), ["archived"]);
});

test("a list is not judged by its loading rows or by accents, and one that needs Control gets it", async () => {
  const page = await it.open(`<div role=combobox aria-label=Slow tabindex=0 aria-controls=list onclick="list.hidden = false; setTimeout(load, 1200)">None</div>
    <div id=list role=listbox hidden onclick="hidden = true"><p role=option aria-disabled=true>Loading…<p role=option aria-disabled=true>Loading…</div>
    <div id=many role=listbox aria-label=Many aria-multiselectable=true><p role=option>A<p role=option>B<p role=option>C</div><script>
    const load = () => (list.innerHTML = "<p role=option>Chad<p role=option onclick='window.log = textContent'>Côte d’Ivoire");
    many.onclick = ({ target, ctrlKey, metaKey }) => { for (const it of many.children) it.ariaSelected = it === target || ((ctrlKey || metaKey) && it.ariaSelected) }</script>`);
  await it.ok("select", { ...page.at("Slow"), options: ["Cote d'Ivoire"] });
  await it.ok("select", { ...page.at("Many"), options: ["A", "C"] });
  assert.deepEqual([await log(), await it.page(() => [...many.querySelectorAll("[aria-selected=true]")].map((it) => it.innerText))], ["Côte d’Ivoire", ["A", "C"]]);
});

test("sliders and grids answer to keys and drags, and an inert control to none", async () => {
  const page = await it.open(`${LOG}<div role=slider tabindex=0 aria-label=Level aria-valuenow=0 onkeydown="if (event.key === 'ArrowRight') ariaValueNow -= -5">-</div>
    <input type=range id=range aria-label=Native value=0 style="width:200px;margin:0"><br><button style="margin-left:130px;width:40px">Mark</button>
    <div role=grid tabindex=0 aria-label=Grid onfocus="cell.focus()"><p id=cell tabindex=-1 onkeydown="log.push(event.key)">cell</div><button id=later>Later</button>`);
  assert.equal((await it.ok("type", { ...page.at("Level"), text: "15" })).value, "15");
  await it.ok("drag", { ...page.at("Native"), to_index: page.at("Mark").index });
  await it.ok("press_key", { ...page.at("Grid"), key: "ArrowDown" });
  assert.deepEqual(await it.page(() => [range.value, log, (later.inert = true)]), ["75", ["ArrowDown"], true]);
  assert.match(await it.fails("press_key", { ...page.at("Later"), key: "Enter" }), /disabled/);
});

test("a slider with no role has the one number beside it for a value, and takes a typed one", async () => {
  const slider = (name, id) => `<div><i class=slider-thumb tabindex=0 aria-label=${name} style="display:block;width:20px;height:20px"
    onkeydown="${id}.innerText = parseInt(${id}.innerText) + ({ ArrowRight: 2, ArrowLeft: -2 }[event.key] ?? 0) + ' kg'"></i></div>`;
  const page = await it.open(`<section>${slider("Load", "load")}<p>Now <b id=load>4 kg</b></section><section><p>0</p>${slider("Span", "most")}<p id=most>9</section>`);
  assert.deepEqual(page.controls.map(({ rest }) => rest), ['value="4" slider', ""]);
  assert.equal((await it.ok("type", { ...page.at("Load"), text: "-6" })).value, "-6");
  assert.equal(await it.page(() => load.innerText), "-6 kg");
  await it.fails("type", { ...page.at("Span"), text: "5" });
  assert.equal(await it.page(() => most.innerText), "9");
});

test("a selection follows a path through menus, and never runs the item that it starts from", async () => {
  const item = (name, below = "") => `<li><p role=menuitem onclick="log.push(this.innerText)">${name}</p>${below && `<ul role=menu>${below}</ul>`}`;
  const html = `${LOG}<style>li ul{display:none} li:hover>ul{display:block}</style>
    <ul role=menu>${item("New", item("Note") + item("From", item("Template") + item("A &gt; B")))}${item("Quit")}</ul>
    <div role=menubar><p role=menuitem aria-haspopup=menu onclick="help.hidden = false">Help</div><ul id=help role=menu hidden>${item("About")}</ul>`;
  const choose = async (name, option, how = "ok") => it[how]("select", { ...(await it.open(html)).at(name), options: [option] });
  for (const [name, option, chosen] of [["New", "note", "Note"], ["New", "New>From>Template", "Template"], ["New", "From › A > B", "A > B"], ["Help", "About", "About"]]) {
    await choose(name, option);
    assert.deepEqual(await log(), [chosen]);
  }
  for (const [name, option, error] of [["Quit", "Now", /offers no options/], ["New", "From > Scan", /"Scan".*"Template", "A > B"/]]) {
    assert.match(await choose(name, option, "fails"), error);
    assert.deepEqual(await log(), []);
  }
});

test("a modifier goes down before its key and comes up after it", async () => {
  const page = await it.open(`${LOG}<input aria-label=Find onkeydown="log.push(event.key)" onkeyup="log.push(event.key + ' ' + event.ctrlKey)">`);
  await it.ok("press_key", { ...page.at("Find"), key: "Control+k" });
  assert.deepEqual(await log(), ["Control", "k", "k true", "Control false"]);
});

test("keys do what the browser would do for real ones", async () => {
  const page = await it.open(`${LOG}<form onsubmit="log.push('submit ' + event.submitter.name + ' ' + q.value); return false">
    <input name=q aria-label=Query><input hidden><input type=checkbox aria-label=Box>
    <input type=radio name=r aria-label=A checked><input type=radio name=r id=second aria-label=B><input type=range aria-label=Level value=5><button name=go>Go</button></form>
    <button onclick="d.showModal()">Open</button><dialog id=d><button>Inside</button></dialog>`);
  const press = (key, name) => it.ok("press_key", { key, ...(name && page.at(name)) });
  await it.ok("type", { ...page.at("Query"), text: "ac" });
  await press("ArrowLeft");
  assert.equal((await press("b")).value, "abc");
  await press("Enter");
  assert.match((await press("Tab")).elements, /checkbox "Box" focused/);
  assert.equal((await press("Space")).checked, true);
  await press("ArrowDown", "A");
  assert.equal((await press("ArrowRight", "Level")).value, "6");
  await it.ok("type", { ...page.at("Query"), text: "x", press_enter: "true" });
  assert.deepEqual([await log(), await it.page(() => second.checked)], [["submit go abc", "submit go x"], true]);
  assert.match((await press("Enter", "Open")).elements, /Inside/);
  await press("Escape");
  assert.equal(await it.page(() => d.open), false);
});

test("everything works under a strict policy with Trusted Types", async () => {
  const policy = "default-src 'none'; script-src 'nonce-a'; require-trusted-types-for 'script'; trusted-types 'none'";
  const page = await it.open({
    headers: { "content-security-policy": policy },
    body: `<div contenteditable aria-label=Note>x</div><button id=b>Go</button><script nonce=a>window.log = [];
      b.onclick = () => log.push("click"); addEventListener("securitypolicyviolation", (event) => log.push(event.violatedDirective))</script>`,
  });
  assert.equal((await it.ok("type", { ...page.at("Note"), text: "a\nb" })).value, "a\nb");
  await it.ok("click", page.at("Go"));
  assert.deepEqual(await log(), ["click"]);
});

test("a date or a time is taken as people write it, unless it could be either of two", async () => {
  const page = await it.open("<input type=date aria-label=Day><input type=time aria-label=Hour>");
  const typed = async (name, text) => (await it.ok("type", { ...page.at(name), text })).value;
  for (const text of ["14 June 2031", "June 14th, 2031", "14.6.2031", "6/14/2031", "2031/6/14", "2031年6月14日"]) {
    assert.equal(await typed("Day", text), "2031-06-14", text);
  }
  assert.deepEqual([await typed("Hour", "7:30 PM"), await typed("Hour", "12am")], ["19:30", "00:00"]);
  assert.match(await it.fails("type", { ...page.at("Day"), text: "09/10/2031" }), /2031-09-10.*2031-10-09/);
  assert.match(await it.fails("type", { ...page.at("Day"), text: "31 June 2031" }), /ISO date/);
});

test("an editor that makes a paste a moment later has the text once, whether or not it gives a sign", async () => {
  const text = "Thank you for the seeds, which came up within a single week.";
  const silent = `<div id=editor contenteditable aria-label=Reply>Draft</div><script>editor.onpaste = ({ clipboardData }) =>
    void setTimeout((text) => document.execCommand("insertText", false, text), 120, clipboardData.getData("text/plain"))</script>`;
  for (const html of [saved("late-paste"), silent]) {
    await it.ok("type", { ...(await it.open(html)).at("Reply"), text });
    assert.equal(await it.page(() => editor.textContent), text);
  }
});
