// One answer with everything in it, and with content too wide for the panel.
import { fence } from "./answering.mjs";

export const CHART_TYPES = ["bar", "line", "pie", "doughnut", "radar"];

export const chart = (type, more = {}) => ({
  type,
  title: `Harvest (${type})`,
  labels: ["March", "April", "May", "June", "July"],
  datasets: [
    { label: "Tomatoes", data: [3, 5, 9, 12, 11] },
    ...(type === "pie" || type === "doughnut" ? [] : [{ label: "Peppers", data: [2, 6, 4, 7, 9] }]),
  ],
  ...more,
});

export const BAYS = {
  title: "Bays",
  columns: [
    { key: "bay", label: "Bay" },
    { key: "cost", label: "Cost", type: "currency" },
    { key: "growth", label: "Growth", type: "percent" },
    { key: "plants", label: "Plants", type: "number" },
    { key: "lit", label: "Lit", type: "boolean" },
    { key: "state", label: "State", type: "badge" },
  ],
  rows: [
    { bay: "Bay 10", cost: 1234.5, growth: 0.12, plants: 12000, lit: true, state: "Ready" },
    { bay: "Bay 9", cost: 80, growth: -0.035, plants: "900", lit: false, state: "Dry" },
    { bay: "温室", growth: 0, plants: 45, lit: true, state: "Ready" },
  ],
};

export const WATER = {
  text: "Water the dry bay now?",
  actions: [
    { label: "Water it", value: "Yes, water bay 9", variant: "primary" },
    { label: "Later", value: "Not now" },
    { label: "Clear the bay", value: "Clear bay 9", variant: "destructive" },
  ],
};

const LONG_SUM = Array.from({ length: 14 }, (_, n) => `a_{${n}} x^{${n}}`).join(" + ");

export const RICH_ANSWER = String.raw`## This week in the greenhouse

Yield is **up 12%**, costs run from $5 to $10 a tray, and the *old* ~~plan~~ is in [the notes](https://notes.example/plan).[^1]
See https://notes.example/${"long".repeat(15)} or run ${"`bays --all`"}.

1. Check the vents
   - north side
   - south side
2. Water early

- [x] Order seed
- [ ] Mend the pump

> Shade the seedlings after noon.

| Bay | Crop | Temperature | Humidity | Notes for the coming week |
|---|---|--:|:-:|---|
| A | Tomatoes | 24.5 | 60% | Tie up the vines and thin the lower leaves |
| B | 辣椒 | 26.0 | 55% | Fine |

![Map of the bays](https://maps.example/bays.png)

${fence("python", '# Litres for one bay\ndef water(plants: int, rate=0.4):\n    return f"{plants * rate} litres, to be given before the sun is on the glass"')}
Growth follows $N(t) = N_0 e^{rt}$, so

$$
t = \frac{1}{r} \ln \frac{N}{N_0}
$$

\[ ${LONG_SUM} \]

${CHART_TYPES.map((type) => fence("chart", chart(type))).join("\n")}
${fence("datatable", BAYS)}
${fence("confirm", WATER)}
${fence("pdf-preview", { title: "Reports", items: [{ src: `/reports/${"deep/".repeat(12)}week.pdf` }] })}
[^1]: Measured on Friday.
`;
