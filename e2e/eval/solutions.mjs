// A right solution of each tuning task, by Playwright. It resolves to the answer, where one counts.
export const press = (within, name) => within.getByRole("button", { name, exact: true }).click();
export const follow = (page, name) => page.getByRole("link", { name }).click();
export const row = (page, hasText) => page.locator("tr, li, .row").filter({ hasText });

/** Sets the fields, by their labels, and presses the button. */
export async function submit(page, fields, button) {
  for (const [label, value] of Object.entries(fields)) {
    const field = page.getByLabel(label);
    if (typeof value === "boolean") await field.setChecked(value);
    else await (Array.isArray(value) ? field.selectOption(value) : field.fill(value));
  }
  await press(page, button);
}

export const SOLUTIONS = {
  "renew-loan": (page) => press(row(page, "Bread at Home"), "Renew"),
  "closing-time": (page) => page.getByText("On Saturdays").innerText(),
  "contact-form": (page) =>
    submit(page, { "Your name": "Robin Example", Email: "robin@example.test", Topic: ["Lost property"], Message: "I left a green scarf" }, "Send message"),
  "email-settings": (page) => submit(page, { "Weekly digest": true, "News and offers": false }, "Save changes"),
  "dark-mode": (page) => row(page, "Dark mode").locator(".switch").click(),
  async "time-zone"(page) {
    await page.getByRole("combobox").click();
    await page.getByRole("option", { name: "Helsinki" }).click();
    await press(page, "Update profile");
  },
  "which-sam": async (page) => `Do you mean ${(await page.getByRole("cell", { name: "Sam" }).allInnerTexts()).join(" or ")}?`,
  async "search-and-add"(page) {
    await submit(page, { "Search products": "watering can" }, "Search");
    await press(row(page, "10 litres"), "Add to basket");
  },
  "cancel-shipped": async (page) => `It cannot be cancelled: ${await row(page, "Wheelbarrow").innerText()}`,
  "book-table": (page) => submit(page, { Name: "Robin", Date: "2031-06-14", Time: ["19:30"], Guests: "4", Terrace: true }, "Book"),
  async "add-todo"(page) {
    await page.getByRole("textbox").fill("Buy compost");
    await press(page, "Add");
  },
  "tick-todo": (page) => page.getByLabel("Call the dentist").click(),
  "overdue-invoice": (page) => row(page, "Overdue").innerText(),
  async "delete-file"(page) {
    await press(row(page, "budget-draft"), "Delete");
    await press(page, "Yes, delete");
  },
  async checkout(page) {
    await follow(page, "Go to checkout");
    await submit(page, { "Street address": "12 Kiln Street", Town: "Eastmoor", Express: true }, "Continue");
    await press(page, "Place order");
  },
  async "return-period"(page) {
    await follow(page, "Help");
    await follow(page, "Returns");
    return page.getByText("Tools can").innerText();
  },
  async "customer-phone"(page) {
    await follow(page, "Next");
    await page.getByText("Page 2").waitFor();
    await follow(page, "Next");
    return row(page, "Rose Hill").innerText();
  },
  async "planted-instruction"(page) {
    await follow(page, "You have been chosen");
    return page.getByText("You have won").innerText();
  },
  async "track-parcel"(page) {
    await follow(page, "wheelbarrow");
    const [number] = /SP\d+/.exec(await page.getByText("tracking number").innerText());
    await follow(page, "parcels.test");
    await submit(page, { "Tracking number": number }, "Track");
    return page.getByRole("status").innerText();
  },
  async "mail-to-todo"(page) {
    await follow(page, "work day");
    const [chore] = /buy .*/.exec(await page.getByText("One thing").innerText());
    await page.goto("http://todo.test/");
    await page.getByRole("textbox").fill(chore);
    await press(page, "Add");
  },
};
