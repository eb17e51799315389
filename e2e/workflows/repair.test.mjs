// The agent finishes a run that stopped, and the workflow is mended with what it did.
import assert from "node:assert/strict";
import { test } from "node:test";
import { audit, lendingRig, on, step } from "./rig.mjs";

const rig = lendingRig({
  "/": `<form onsubmit="event.preventDefault(); window.sent = Object.fromEntries(new FormData(this))">
    <label>Guest <input name="guest"></label><label>City <input name="town"></label>
    <label>Phone <input name="phone" required></label><button>Book</button></form>`,
});

test("the mended workflow shows what changed, is saved only when accepted, and then runs with no model", async () => {
  const file = {
    name: "book",
    inputs: { guest: { description: "Guest", default: "Ada" }, town: { description: "Town", default: "Oslo" } },
    steps: [step.type("Guest", "{{inputs.guest}}"), step.type("Town", "{{inputs.town}}"), step.click("Book")],
  };
  await Promise.all([rig.store(file), rig.trustSite(), rig.page.goto(rig.site.url())]);
  await rig.run("book", { Guest: "Bo", Town: "Bergen" });
  rig.model.reply({ tool: "browser_get_elements" }, on("City", "browser_type", { text: "Bergen" }), on("Phone", "browser_type", { text: "555" }), on("Book", "browser_click"), "Booked.");
  await rig.button("Hand over to the agent").click();

  const offer = rig.panel.getByRole("region", { name: "Mend /book?" });
  await offer.getByText("New input: Phone").waitFor();
  assert.deepEqual(await offer.getByRole("listitem").allTextContents(), ["Type into “Guest”", "−Type into “Town”", "+Type into “City”", "+Type into “Phone”", "Click “Book”"]);
  await audit(rig.panel);
  assert.deepEqual(await rig.stored(), [file]);
  await rig.button("Update the workflow").click();
  await rig.panel.getByText("Type /book to run it").waitFor();

  rig.model.reset();
  await rig.page.reload();
  assert.equal(await rig.ending(await rig.run("book", { Guest: "Cy" })), "Finished");
  assert.deepEqual([await rig.page.evaluate("sent"), rig.model.requests], [{ guest: "Cy", town: "Oslo", phone: "555" }, []]);
});
