// Files into a page and out of it.
import assert from "node:assert/strict";
import { readFile } from "node:fs/promises";
import { beforeEach, test } from "node:test";
import { PNG, pdf } from "../panel/samples.mjs";
import { until } from "../support/index.mjs";
import { AS_SHIPPED, driver, outline, repeat } from "./driver.mjs";

const it = driver(AS_SHIPPED);
const button = (name) => it.panel.getByRole("button", { name });
const ZIP = Buffer.from([0x50, 0x4b, 3, 4, 0, 255, 128, 1]);
const CSV = "item,sum\nseeds,12\n";
const attachment = (name, body, type = "text/csv") => ({ headers: { "content-type": type, "content-disposition": `attachment; filename="${name}"` }, body });
const requestsTo = (url) => it.site.requests.filter(({ path }) => path === new URL(url).pathname).map(({ method }) => method);

async function attach(name, mimeType, buffer) {
  if (await button(`Remove ${name}`).count()) return;
  await it.panel.locator("input[type=file]").setInputFiles({ name, mimeType, buffer });
  await button(`Remove ${name}`).waitFor();
}

/** The site is trusted, and an upload asks all the same. */
async function upload(at, file) {
  const result = it.act("upload", { ...at, file });
  await button("Allow once").waitFor();
  const card = await it.panel.locator(".asking").innerText();
  await button("Allow once").click();
  return { ...(await result), card };
}

const TAKE = `<script>async function take(files) {
  window.got = await Promise.all([...files].map(async (it) => [it.name, it.type, ...new Uint8Array(await it.arrayBuffer())].join()));
}</script>`;
const got = () => until(() => it.page(() => window.got), "the page to read its files");

beforeEach(() => attach("scans.zip", "application/zip", ZIP));

const FRESH = `const input = Object.assign(document.createElement('input'), { type: 'file' })`;
for (const [what, html] of [
  ["a file input", `<input type=file aria-label=Add onchange="take(files)">`],
  ["the label of a hidden input", `<label for=f>Add</label><input id=f type=file hidden onchange="take(files)">`],
  ["a form's button that clicks a hidden input", `<form action=/sent><button onclick="f.click()">Add</button><input id=f type=file hidden onchange="take(files)"></form>`],
  ["a button that makes its input", `<button onclick="${FRESH}; input.click(); input.onchange = () => take(input.files)">Add</button>`],
  ["a button that opens its picker a moment later", `<button onclick="${FRESH}; input.onchange = () => take(input.files); setTimeout(() => input.dispatchEvent(new MouseEvent('click')), 50)">Add</button>`],
  ["a button that calls showPicker", `<button onclick="f.showPicker()">Add</button><input id=f type=file hidden onchange="take(files)">`],
  ["a drop zone", `<div aria-label=Add id=zone style="padding: 40px">Drop files here</div>
    <script>zone.addEventListener("dragover", (it) => it.preventDefault()); zone.addEventListener("drop", (it) => take(it.dataTransfer.files))</script>`],
]) {
  test(`an attached file of any type goes into ${what}, after a card that names it and the site`, async () => {
    const page = await it.open(html + TAKE);
    const { output, error, card } = await upload(page.at("Add"), "scans.zip");
    assert.equal(error, undefined);
    assert.equal(output.value, "scans.zip");
    assert.match(card, /Upload to “Add”\s+site\.test:\d+\s+(Shown as: .*\s+)?scans\.zip\s+1 kB, attached by you\s+Allow once\s+Decline$/);
    assert.deepEqual(await got(), [`scans.zip,application/zip,${[...ZIP]}`]);
  });
}

test("an image that was sent earlier goes with another file, where the field takes several of their types", async () => {
  await attach("receipt.png", "image/png", PNG);
  it.station.route("POST /api/upload", { body: { id: "1.png", url: "/api/upload/1.png" } });
  const page = await it.open(`<input type=file aria-label=One><input type=file aria-label=Images multiple accept="image/*,.pdf">
    <input type=file aria-label=Many multiple onchange="take(files)">${TAKE}`);
  const both = ["receipt.png", "scans.zip"];
  assert.match((await upload(page.at("One"), both)).error, /one file at a time/);
  assert.match((await upload(page.at("Images"), both)).error, /only "image\/\*,\.pdf"/);
  await upload(page.at("Many"), both);
  assert.deepEqual((await got()).map((file) => file.split(",", 2).join()), ["receipt.png,image/png", "scans.zip,application/zip"]);
});

test("an upload reads no disk, and its click neither sends a form nor follows a link", async () => {
  const page = await it.open(`<form action=/sent><button>Go on</button></form><a href=/left>Away</a><a href=/left target=_blank>Aside</a>
    <script>ondragover = ondrop = (it) => it.preventDefault()</script>`);
  assert.match(await it.fails("upload", { ...page.at("Go on"), file: "/etc/passwd" }), /No file is named "\/etc\/passwd"; choose from \[.*"scans.zip"/);
  for (const name of ["Go on", "Away", "Aside"]) assert.match((await upload(page.at(name), "scans.zip")).error, /opened no file picker/);
  assert.deepEqual(["/sent", "/left"].flatMap((path) => requestsTo(it.site.url(path))), []);
});

const BLOB = `const link = Object.assign(document.createElement('a'), { download: 'sums.csv', href: window.URL.createObjectURL(new Blob([${JSON.stringify(CSV).replaceAll('"', "'")}])) }); link.click(); window.URL.revokeObjectURL(link.href)`;
for (const [how, html] of [
  ["a link that says so", () => `<a download=sums.csv href="${it.serve({ headers: { "content-type": "text/plain" }, body: CSV })}">Statement</a>`],
  ["a link whose reply is an attachment", () => `<a href="${it.serve(attachment("sums.csv", CSV))}">Statement</a>`],
  ["a link to a new tab", () => `<a target=_blank href="${it.serve(attachment("sums.csv", CSV))}">Statement</a>`],
  ["a script that sets the address", () => `<button onclick="location = '${it.serve(attachment("sums.csv", CSV))}'">Statement</button>`],
  ["a hidden frame", () => `<button onclick="document.body.append(Object.assign(document.createElement('iframe'), { hidden: true, src: '${it.serve(attachment("sums.csv", CSV))}' }))">Statement</button>`],
  ["a file that the page makes", () => `<button onclick="${BLOB}">Statement</button>`],
  ["an export that takes a while", () => `<button onclick="setTimeout(() => { ${BLOB} }, 600)">Export</button>`],
]) {
  test(`a download by ${how} is reported with its name and its text`, async () => {
    const page = await it.open(html());
    const { downloads, changed, navigated } = await it.ok("click", { index: page.controls[0].index });
    assert.deepEqual([downloads, changed, navigated], [[{ name: "sums.csv", bytes: CSV.length, text: CSV }], true, undefined]);
  });
}

test("a file is made under a policy that lets the page connect to nothing", async () => {
  const page = await it.open({ headers: { "content-security-policy": "connect-src 'none'" }, body: `<button onclick="${BLOB}">Get</button>` });
  assert.equal((await it.ok("click", page.at("Get"))).downloads[0].text, CSV);
});

test("a download that begins after its action is reported by the next wait, unless it is the user's own", async () => {
  const page = await it.open(`<button onclick="window.later = () => { ${BLOB} }">Prepare</button>`);
  assert.equal((await it.ok("click", page.at("Prepare"))).downloads, undefined);
  await it.page(() => window.later());
  assert.equal((await it.ok("wait", { seconds: 0 })).downloads[0].name, "sums.csv");
  await it.tab.getByText("Prepare").click();
  await it.page(() => window.later());
  assert.equal((await it.ok("wait", { seconds: 0 })).downloads, undefined);
});

test("what is no download is not loaded again, and a form is never sent again", async () => {
  const [empty, posted, routed] = [it.serve({ status: 204 }), it.serve(attachment("sums.csv", CSV)), it.serve("")];
  const page = await it.open(`<a href="${empty}">Like</a><form method=post action="${posted}"><button>Report</button></form><a href="${routed}">Route</a>
    <script>navigation.addEventListener("navigate", (it) => it.destination.url === "${routed}" && it.intercept())</script>`);
  assert.match((await it.ok("click", page.at("Like"))).downloads[0].note, /If that was a download/);
  assert.match((await it.ok("click", page.at("Report"))).downloads[0].note, /a download may have begun/);
  assert.equal((await it.ok("click", page.at("Route"))).downloads, undefined);
  assert.deepEqual([empty, posted, routed].map(requestsTo), [["GET"], ["POST"], []]);
});

test("a link that was followed is not taken for a download after Back, nor is an expired link's page taken for its file", async () => {
  const away = it.serve("Away");
  const page = await it.open(`<a href="${away}">Report</a><a download=bill.pdf href="${it.serve("Expired")}">Bill</a>`);
  await it.ok("click", page.at("Report"));
  const back = outline((await it.ok("navigate", { to: "back" })).elements);
  const [bill, ...others] = (await it.ok("click", back.at("Bill"))).downloads;
  assert.deepEqual([bill.name, bill.text, others, requestsTo(away)], ["bill.pdf", undefined, [], ["GET"]]);
});

test("an address that is a download gives its text, in parts, and the agent keeps its tab", async () => {
  const long = `name,count\n${repeat(400, (at) => `Größe ${at},1\n`)}`;
  const url = it.serve(attachment("stock.csv", Buffer.from(long, "latin1")));
  await it.visit("<p>Home");
  for (const action of ["open_tab", "navigate"]) {
    const [{ name, text, next_cursor: cursor }] = (await it.ok(action, { url })).downloads;
    assert.deepEqual([name, text + (await it.ok("read_page", { cursor })).text], ["stock.csv", long]);
  }
  assert.equal((await it.ok("read_page", { file: "stock.csv" })).text, long);
  assert.deepEqual((await it.ok("list_tabs")).tabs.map((tab) => tab.url), [it.tab.url()]);
});

test("a PDF is read in its tab and as a download, and one site's file is uploaded to another after a card that says so", async () => {
  const shown = it.serve({ headers: { "content-type": "application/pdf" }, body: pdf("Total 42") });
  const page = await it.open(`<a href="${it.serve(attachment("bill.pdf", pdf("Due in May"), "application/pdf"))}">Bill</a><a href="${shown}">Show</a>`);
  assert.equal((await it.ok("click", page.at("Bill"))).downloads[0].text, "Due in May");
  assert.match((await it.ok("click", page.at("Show"))).elements, /browser_read_page/);
  assert.equal((await it.ok("read_page")).text, "Total 42");

  const other = await it.open(`<input type=file aria-label=Add onchange="take(files)">${TAKE}`, "other.test");
  assert.match((await upload(other.at("Add"), "bill.pdf")).card, /other\.test.*read on site\.test.*bill\.pdf\s+1 kB, from site\.test/s);
  assert.deepEqual(await got(), [`bill.pdf,application/pdf,${[...Buffer.from(pdf("Due in May"))]}`]);
});

test("a site that is taken back takes its downloads with it", async (t) => {
  await it.ok("open_tab", { url: it.serve(attachment("pay.csv", CSV), "other.test") });
  await it.browser.storage.set({ "blocked-sites": [`${it.site.url("", "other.test")}/*`] });
  t.after(() => it.browser.storage.remove("blocked-sites"));
  assert.match(await it.fails("read_page", { file: "pay.csv" }), /not given access/);
});

test("a download from a site that is not allowed is named, and not read", async () => {
  const url = it.serve(attachment("secret.csv", CSV), "third.test");
  const page = await it.open(`<a href="${url}">Direct file</a><a href="${it.serve({ status: 302, headers: { location: url } })}">Moved file</a>`);
  for (const name of ["Direct file", "Moved file"]) {
    const [download] = (await it.ok("click", page.at(name))).downloads;
    assert.deepEqual([download.text, /not allowed/.test(download.note)], [undefined, true]);
  }
});

/** The result of saving a table, and the file that the browser was given. */
async function saveTable(params) {
  await it.panel.evaluate(() => {
    const make = URL.createObjectURL;
    URL.createObjectURL = (blob) => make((window.saved = blob));
  });
  const result = await it.ok("save_table", params);
  return { ...result, csv: await it.panel.evaluate(() => window.saved.text()) };
}
const rows = (page) => repeat(2, (at) => `<tr><td>Order ${page * 2 + at}<td>${page}</tr>`);
const ALL_ROWS = `Order,Page\r\n${repeat(6, (at) => `Order ${at},${at >> 1}\r\n`)}`;
const HEAD = "<thead><tr><th>Order<th>Page</thead>";

test("a table is saved to the user's downloads, and its cells stay text", async () => {
  await it.visit(`<title>Ledger</title><table><tr><td>a<td>b</table><table><tr><th>Who<th>Sum
    <tr><td>=HYPERLINK("x")<td>-12.50<tr><td><a href=/ann>Lee, Ann</a><td>+1+1<tr hidden><td>No<td>0<tr><td>@种子<td></table>`);
  const download = it.panel.waitForEvent("download");
  const { saved, note } = await it.ok("save_table");
  assert.deepEqual([saved, /Only the rows on this page/.test(note)], [{ name: "Ledger.csv", rows: 4, pages: 1 }, true]);
  assert.equal((await download).suggestedFilename(), "Ledger.csv");
  assert.equal(await readFile(await (await download).path(), "utf8"), `\ufeffWho,Sum\r\n"'=HYPERLINK(""x"")",-12.50\r\n"Lee, Ann",'+1+1\r\n'@种子,\r\n`);
  assert.match(await it.fails("save_table", { table: "price" }), /"a \| b", "Who \| Sum"/);
});

test("a table is followed through pages of their own, after one card", async (t) => {
  const { "automation-yolo-sites": trusted } = await it.browser.storage.get("automation-yolo-sites");
  await it.browser.storage.set({ "automation-yolo-sites": [] });
  t.after(() => it.browser.storage.set({ "automation-yolo-sites": trusted }));
  const page = await it.open(({ query: { page = 0 } }) => `<table>${HEAD}${rows(Number(page))}</table>${page < 2 ? `<a href="?page=${Number(page) + 1}">Next</a>` : "Next"}`);
  const moved = it.fails("save_table", page.at("Next"));
  await button("Allow once").waitFor();
  await it.page(() => history.pushState(null, "", "?page=0"));
  await button("Allow once").click();
  assert.match(await moved, /changed after the action was proposed/);
  const saving = saveTable({ file: "orders", ...page.at("Next") });
  await it.panel.getByText("Click “Next” again and again").waitFor();
  await button("Allow once").click();
  const { saved, note, csv } = await saving;
  assert.deepEqual([saved, note, csv], [{ name: "orders.csv", rows: 7, pages: 3 }, undefined, ALL_ROWS]);
});

for (const [how, draw] of [
  ["is drawn again after a wait", "body.innerHTML = '<tr><td colspan=2>Loading'; setTimeout(() => (body.innerHTML = PAGES[at]), 400)"],
  ["grows, under a button that counts", "body.innerHTML += PAGES[at]; more.textContent = `More (${4 - 2 * at} left)`"],
]) {
  test(`a table that ${how} is saved with each row once, and can then be uploaded`, async () => {
    const page = await it.open(`<table>${HEAD}<tbody id=body>${rows(0)}</table><button id=more>More (4 left)</button><button>Delete</button><input type=file aria-label=Add onchange="take(files)">${TAKE}
      <script>const PAGES = ${JSON.stringify([0, 1, 2].map(rows))}; let at = 0; more.onclick = () => { more.disabled = ++at === 2; ${draw} }</script>`);
    assert.match(await it.fails("save_table", page.at("Delete")), /does not turn/);
    assert.equal((await saveTable({ file: "orders.csv", ...page.at("More (4 left)") })).csv, ALL_ROWS);
    await upload(page.at("Add"), "orders.csv");
    assert.deepEqual(await got(), [`orders.csv,text/csv,${[...Buffer.from(`\ufeff${ALL_ROWS}`)]}`]);
  });
}
