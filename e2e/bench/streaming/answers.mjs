// Answers of a given size and shape.
export const END = "That is everything.";

const listItem = (n) => `- Check the **vents** in bay ${n}, then read \`sensor_${n}\` again\n`;
const tableRow = (n) => `| Bay ${n} | Tomatoes | ${20 + (n % 9)}.5 | *steady* |\n`;
const codeLine = (n) => `const litres${n} = water(bays[${n}], { rate: 0.4 }); // before noon\n`;
const TABLE_HEAD = "| Bay | Crop | Temperature | Trend |\n|---|---|--:|---|\n";
const some = (count, from, line) => Array.from({ length: count }, (_, n) => line(from + n)).join("");
const section = (n) =>
  `## Week ${n}\n\nThe seedlings in the **north bays** came up early, so [the plan](https://notes.example/${n}) ` +
  `moves by *two days*. Watering stays as it was until the nights are warmer.\n\n${some(4, n, listItem)}\n` +
  `${TABLE_HEAD}${some(4, n, tableRow)}\n\`\`\`js\n${some(4, n, codeLine)}\`\`\`\n\n`;
const shortSection = (n) =>
  `## Bay ${n}\n\n- Open the **vents**\n- Read \`sensor_${n}\`\n\n| Crop | Litres |\n|---|--:|\n| Basil | ${n} |\n| Mint | 2 |\n\n` +
  `\`\`\`js\nconst litres = water(bays[${n}]);\n\`\`\`\n\n`;

/** An opening, a part that repeats, and a closing. */
const SHAPES = {
  mixed: ["", section, ""],
  sections: ["", shortSection, ""],
  list: ["", listItem, ""],
  table: [TABLE_HEAD, tableRow, ""],
  code: ["```js\n", codeLine, "```\n"],
};

export function answer(shape, size) {
  const [opening, part, closing] = SHAPES[shape];
  let text = opening;
  for (let n = 0; text.length < size; n++) text += part(n);
  return `${text}${closing}\n${END}`;
}
