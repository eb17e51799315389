/** Picks a day of 2016 in the jQuery UI calendar of `field`, which opens on December. */
export async function pickDate(page, field, month, day) {
  let view = await page.click(field);
  const back = view.at("Prev");
  for (let shown = 12; shown > Number(month); shown--) view = await page.click(back);
  await page.click(view.at(String(Number(day))));
}
