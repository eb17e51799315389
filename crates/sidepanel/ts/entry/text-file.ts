// Decodes a text file as people save them: UTF-8, UTF-16, or a Windows code page.
import { analyse } from "chardet";

/** The code page that Windows uses for a language, to settle a close call. */
const CODE_PAGES: Record<string, string> = {
  "zh-TW": "big5",
  "zh-HK": "big5",
  zh: "gb18030",
  ja: "shift_jis",
  ko: "euc-kr",
  ru: "windows-1251",
  uk: "windows-1251",
  pl: "windows-1250",
  cs: "windows-1250",
  hu: "windows-1250",
  el: "windows-1253",
  tr: "windows-1254",
  he: "windows-1255",
  ar: "windows-1256",
};

/** Below this, out of 100, the detector is guessing. */
const CONFIDENT = 50;
const SAMPLE_BYTES = 65_536;

export function decodeText(bytes: Uint8Array, encoding?: string): string {
  const text = encoding ? new TextDecoder(encoding).decode(bytes) : detect(bytes);
  return text.replaceAll(/\r\n?/g, "\n").replaceAll("\u001a", "");
}

function detect(bytes: Uint8Array): string {
  const utf8 = strictly("utf-8", bytes);
  if (utf8 !== undefined) return utf8;
  for (const encoding of candidates(bytes)) {
    const text = strictly(encoding, bytes);
    if (text !== undefined) return text;
  }
  return new TextDecoder("windows-1252").decode(bytes);
}

/**
 * A short table has too little text for statistics, so its shape counts too: in a Latin script,
 * accented letters stand alone among ASCII ones, and in any other they come in runs.
 */
function candidates(bytes: Uint8Array): string[] {
  const start = Math.max(0, bytes.findIndex((byte) => byte > 0x7f) - 256);
  const sample = bytes.subarray(start, start + SAMPLE_BYTES);
  const latin = !comesInRuns(sample);
  const fits = (name: string): boolean => /^(windows-125[024]|iso-8859-[129])$/i.test(name) === latin;
  const found = analyse(latin ? sample : withoutAsciiLetters(sample)).filter(({ name }) => !name.startsWith("UTF") && fits(name));
  const { language } = navigator;
  const local = CODE_PAGES[language] ?? CODE_PAGES[language.slice(0, 2)] ?? "windows-1252";
  const names = (least: number): string[] => found.filter(({ confidence }) => confidence >= least).map(({ name }) => windowsTwin(name));
  return [...names(CONFIDENT), ...[local].filter(fits), ...byShape(sample, latin), ...names(0)];
}

function comesInRuns(sample: Uint8Array): boolean {
  const high = (at: number): boolean => (sample[at] ?? 0) > 0x7f;
  const places = [...sample.keys()].filter(high);
  return places.filter((at) => high(at - 1) || high(at + 1)).length > places.length * 0.6;
}

/** English headings would outvote the few words of another script. */
function withoutAsciiLetters(sample: Uint8Array): Uint8Array {
  return sample.filter((byte, at) => byte > 0x7f || byte < 0x41 || (sample[at - 1] ?? 0) > 0x7f);
}

/** The commonest code pages, where the bytes keep to the ranges that their everyday text uses. */
function byShape(sample: Uint8Array, latin: boolean): string[] {
  if (latin) return [];
  const high = sample.filter((byte) => byte > 0x7f);
  const share = (from: number, to: number): number => high.filter((byte) => byte >= from && byte <= to).length / high.length;
  if (share(0xe0, 0xff) > 0.6 && share(0xc0, 0xff) > 0.9) return ["windows-1251"];
  if (share(0x81, 0x9f) > 0.3) return ["shift_jis"];
  return share(0xa1, 0xfe) === 1 ? ["gb18030"] : [];
}

/** The detector names the ISO page unless it sees a byte that only Windows has. */
function windowsTwin(name: string): string {
  return name === "ISO-8859-2" ? "windows-1250" : name;
}

function strictly(encoding: string, bytes: Uint8Array): string | undefined {
  try {
    return new TextDecoder(encoding, { fatal: true }).decode(bytes);
  } catch {
    return undefined;
  }
}
