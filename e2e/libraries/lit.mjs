import assert from "node:assert/strict";
import { test } from "node:test";

export default function lit(it, app) {
  test("controls in open and closed shadow roots are listed once, and change reactive properties", async () => {
    const page = await app.open();
    assert.deepEqual(page.names, ["Task", "Priority", "Add task"]);
    await it.ok("type", { ...page.at("Task"), text: "给番茄浇水" });
    await it.ok("select", { ...page.at("Priority"), options: ["High"] });
    await it.ok("click", page.at("Add task"));
    await it.ok("click", (await app.showing("给番茄浇水")).at("给番茄浇水"));
    await app.holds("tasks", [{ title: "给番茄浇水", priority: "high", done: true }]);
  });
}
