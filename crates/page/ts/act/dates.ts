// Dates and times as people write them, in the ISO form that their fields hold.
import { fail } from "../fault.ts";

const two = (number: number): string => String(number).padStart(2, "0");
const iso = (year: number, month: number, day: number): string => `${year}-${two(month)}-${two(day)}`;

/** Text that is no date comes back as it is. One that could be either of two days is refused. */
export function isoDate(text: string): string {
  const [first, second, third] = (/^(\d+)\s*[-/.年]\s*(\d+)\s*[-/.月]\s*(\d+)(?:日|T.*)?$/.exec(text) ?? []).slice(1).map(Number);
  if (first > 999) return iso(first, second, third);
  if (third > 999) {
    const [dayFirst, monthFirst] = [iso(third, second, first), iso(third, first, second)];
    if (first > 12 || first === second) return dayFirst;
    if (second > 12) return monthFirst;
    const order = new Intl.DateTimeFormat().formatToParts().map(({ type }) => type);
    const [likely, other] = order.indexOf("day") < order.indexOf("month") ? [dayFirst, monthFirst] : [monthFirst, dayFirst];
    fail({ kind: "bad_format", expected: `an ISO date: ${likely} as this browser reads ${text} (or ${other} if that is meant)` });
  }
  const isSpeltOut = /[a-z]{3}/i.test(text) && text.match(/\d+/g)?.length === 2 && /\d{4}/.test(text);
  const date = new Date(isSpeltOut ? text.replace(/(?<=\d)(st|nd|rd|th)\b( of)?/i, "") : Number.NaN);
  // A day that its month lacks would roll over into the next.
  const isAsWritten = text.match(/\d+/g)?.some((number) => Number(number) === date.getDate());
  return isAsWritten ? iso(date.getFullYear(), date.getMonth() + 1, date.getDate()) : text;
}

export function isoTime(text: string): string {
  const [, hour, minutes = "00", half] = /^(0?[1-9]|1[0-2])(?:[:.](\d\d))?\s*([ap])\.?m\.?$/i.exec(text) ?? [];
  if (!half) return text.replace(/^\d:/, "0$&");
  return `${two((Number(hour) % 12) + (half.toLowerCase() === "p" ? 12 : 0))}:${minutes}`;
}
