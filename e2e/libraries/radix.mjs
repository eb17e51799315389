import assert from "node:assert/strict";
import { test } from "node:test";

export default function radix(it, app) {
  test("a select takes an option that is scrolled out of view, and names its options for a wrong one", async () => {
    const page = await app.open();
    assert.equal((await it.ok("select", { ...page.at("Fruit"), options: ["荔枝"] })).value, "荔枝");
    await app.holds("fruit", "荔枝");
    assert.match(await it.fails("select", { ...page.at("Fruit"), options: ["Quince"] }), /Banana/);
    await app.holds("fruit", "荔枝");
  });

  test("a select opened by a click stays open for a click on an option", async () => {
    await it.ok("click", (await app.open()).at("Fruit"));
    await it.ok("click", (await app.showing("Banana")).at("Banana"));
    await app.holds("fruit", "Banana");
  });

  test("a dropdown menu shows which item is disabled, and leads to its submenu", async () => {
    await it.ok("click", (await app.open()).at("Actions"));
    const menu = await app.showing("Move to");
    assert.ok(menu.lines.includes('menuitem "Archive" disabled'), menu.text);
    await it.ok("hover", menu.at("Move to"));
    await it.ok("click", (await app.showing("Drafts")).at("Drafts"));
    await app.holds("chosen", "drafts");
  });

  test("a submenu's item is chosen in one action", async () => {
    await it.ok("click", (await app.open()).at("Actions"));
    await it.ok("select", { ...(await app.showing("Move to")).at("Move to"), options: ["Drafts"] });
    await app.holds("chosen", "drafts");
  });

  test("a dialog is listed first, is operated, and closes on Escape", async () => {
    await it.ok("click", (await app.open()).at("Edit profile"));
    const dialog = await app.showing("Nickname");
    assert.deepEqual(dialog.names.slice(0, 3), ["Nickname", "Size", "Done"]);
    await it.ok("type", { ...dialog.at("Nickname"), text: "Зоя" });
    await it.ok("select", { ...dialog.at("Size"), options: ["Large"] });
    await app.holds("nickname", "Зоя");
    await app.holds("size", "Large");
    await app.holds("editing", true);
    await it.ok("press_key", { key: "Escape" });
    await app.holds("editing", false);
  });

  test("a slider follows a typed value, an arrow key and a drag", async () => {
    const page = await app.open();
    await it.ok("type", { ...page.at("Volume"), text: "65" });
    await app.holds("volume", [65]);
    await it.ok("press_key", { ...page.at("Volume"), key: "ArrowLeft" });
    await app.holds("volume", [60]);
    await it.ok("drag", { ...page.at("Volume"), to_index: page.at("Loudest").index });
    await app.holds("volume", [100]);
  });
}
