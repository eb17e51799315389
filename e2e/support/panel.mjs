/** Types `text` into the panel's composer and sends it. */
export async function send(panel, text) {
  const composer = panel.locator("textarea").first();
  await composer.fill(text);
  await composer.press("Enter");
}

/** Signs in as a person does, by the link that `./x run` prints. */
export async function signInAtOptions(browser, { url, email, password }) {
  await browser.preapprove(url);
  const options = await browser.openOptions(`?${new URLSearchParams({ station: url, email })}`);
  await options.getByLabel("Password").fill(password);
  await options.getByRole("button", { name: "Sign in" }).click();
  await options.getByRole("button", { name: "Sign out" }).waitFor();
  await options.close();
}
