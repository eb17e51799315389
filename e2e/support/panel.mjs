/** Types `text` into the panel's composer and sends it. */
export async function send(panel, text) {
  const composer = panel.locator("textarea").first();
  await composer.fill(text);
  await composer.press("Enter");
}
