/** One pixel. */
export const PNG = Buffer.from("iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mP8z8BQDwAEhQGAhKmMIQAAAABJRU5ErkJggg==", "base64");

const stream = (text) => `<</Length ${text.length}>>\nstream\n${text}\nendstream`;

/** A one-page PDF that shows `text`. As in one that Chrome prints, a table says what each glyph means. */
export function pdf(text) {
  const characters = [...new Set(text)];
  const glyph = (character) => (characters.indexOf(character) + 0x21).toString(16);
  const meanings = characters.map((it) => `<${glyph(it)}> <${Buffer.from(it, "utf16le").swap16().toString("hex")}>`);
  const objects = [
    "<</Type/Catalog/Pages 2 0 R>>",
    "<</Type/Pages/Kids[3 0 R]/Count 1>>",
    "<</Type/Page/Parent 2 0 R/MediaBox[0 0 400 200]/Contents 4 0 R/Resources<</Font<</F1 5 0 R>>>>>>",
    stream(`BT /F1 12 Tf 20 100 Td <${[...text].map(glyph).join("")}> Tj ET`),
    "<</Type/Font/Subtype/Type1/BaseFont/Helvetica/ToUnicode 6 0 R>>",
    stream(`1 begincodespacerange <00> <ff> endcodespacerange ${meanings.length} beginbfchar ${meanings.join(" ")} endbfchar`),
  ];
  let file = "%PDF-1.4\n";
  let table = "";
  for (const [at, object] of objects.entries()) {
    table += `${String(file.length).padStart(10, "0")} 00000 n \n`;
    file += `${at + 1} 0 obj\n${object}\nendobj\n`;
  }
  return `${file}xref\n0 7\n0000000000 65535 f \n${table}trailer\n<</Size 7/Root 1 0 R>>\nstartxref\n${file.length}\n%%EOF`;
}
