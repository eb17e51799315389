import assert from "node:assert/strict";
import { test } from "node:test";

export default function react(it, app) {
  test("typing replaces a controlled input's state, and Enter submits it", async () => {
    const page = await app.open();
    await it.ok("type", { ...page.at("Name"), text: "Zoë 温室", press_enter: true });
    await app.holds("sent", "Zoë 温室");
  });

  test("text that the component reformats is reported, and text that it refuses is an error", async () => {
    const page = await app.open();
    assert.equal((await it.ok("type", { ...page.at("Code"), text: "ab-1" })).value, "AB-1");
    await app.holds("code", "AB-1");
    await it.fails("type", { ...page.at("Quantity"), text: "ten" });
    await app.holds("quantity", "");
  });

  test("a controlled checkbox and select change their state", async () => {
    const page = await app.open();
    assert.equal((await it.ok("click", page.at("Gift"))).checked, true);
    await app.holds("gift", true);
    await it.ok("select", { ...page.at("Country"), options: ["Japan"] });
    await app.holds("country", "jp");
  });

  test("one form fill reaches every kind of controlled field", async () => {
    const page = await app.open();
    const values = { Name: "", Notes: "один\n二", Day: "2025-03-31", Volume: "70", Express: "true" };
    await it.ok("fill_form", { fields: Object.entries(values).map(([name, value]) => ({ ...page.at(name), value })) });
    const untouched = { code: "", quantity: "", gift: false, country: "no" };
    await app.holds("order", { ...untouched, name: "", notes: "один\n二", day: "2025-03-31", volume: "70", speed: "fast" });
  });
}
