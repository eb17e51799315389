// A font draws 高 and the radical U+2FBC with one glyph, and a PDF printed by Chrome names a glyph
// by its lowest code point. Such text looks right, but no search or comparison finds it.

const SUPPLEMENT_START = 0x2e80;
/**
 * The ideograph for each of the CJK Radicals Supplement, which normalisation leaves alone. This is
 * Unicode's Equivalent_Unified_Ideograph, but for U+2E95 and U+2EAB, which fonts draw as 彐 and 罒.
 */
const SUPPLEMENT = [
  ..."⺀厂乛乚乙亻冂𠘨刀刂卜㔾小小兀尣尢𡯂巳幺彑彐忄心扌攵\u2e9a旡日月歺母民氵氺灬爫爫丬牛犭王𤴔罒示礻𥫗糹纟罓罒㓁冗𦉫羊",
  ..."𦍌𦍋耂肀聿肉𦥑艹艹艹虎衤覀西见角𧢲讠贝𧾷车辶辶辶邑钅長镸长门𨸏阝雨青韦页风飞食𩙿飠饣𩠐马骨鬼鱼鸟卤麦黄黾斉齐歯齿竜龙龜亀龟",
];
const DOOR = "\u2f3e";

/** `text` with an ideograph in place of each radical, and nothing else changed. */
export function withoutRadicals(text: string): string {
  const plain = text.replace(/[\u2e80-\u2ef3\u2f00-\u2fd5]/g, (radical) =>
    radical === DOOR ? radical : (SUPPLEMENT[radical.charCodeAt(0) - SUPPLEMENT_START] ?? radical.normalize("NFKC")),
  );
  return plain.includes(DOOR) ? plain.replaceAll(DOOR, doorIn(plain)) : plain;
}

/** This one radical stands for another character in Japanese, traditional and simplified fonts. */
function doorIn(text: string): string {
  const ideographs = text.match(/\p{Unified_Ideograph}/gu) ?? [];
  const areCommon = (found: string[] | null) => (found?.length ?? 0) > ideographs.length / 10;
  if (areCommon(text.match(/[ぁ-ゖァ-ヺ]/g))) return "戸";
  const simplified = simplifiedIdeographs();
  return areCommon(ideographs.filter((it) => !simplified.has(it))) ? "戶" : "户";
}

/** Those of GB 2312: rows 0xB0 to 0xF7, of 94 each. */
function simplifiedIdeographs(): Set<string> {
  const codes = Array.from({ length: 72 * 94 }, (_, at) => [0xb0 + Math.floor(at / 94), 0xa1 + (at % 94)]);
  return new Set(new TextDecoder("gbk").decode(Uint8Array.from(codes.flat())));
}
