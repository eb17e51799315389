// Decodes a text file as people save them: UTF-8, UTF-16, or a Windows code page.

/** What `crates/charset` exports. */
interface Charset {
  default(): Promise<unknown>;
  guessEncoding(bytes: Uint8Array, country: string): string;
}

export async function decodeText(bytes: Uint8Array, encoding?: string): Promise<string> {
  const text = new TextDecoder(encoding ?? (await detect(bytes))).decode(bytes);
  return text.replaceAll(/\r\n?/g, "\n").replaceAll("\u001a", "");
}

async function detect(bytes: Uint8Array): Promise<string> {
  if (isUtf8(bytes)) return "utf-8";
  const charset: Charset = await import(new URL("../charset.js", import.meta.url).href);
  await charset.default();
  return charset.guessEncoding(bytes, new Intl.Locale(navigator.language).maximize().region ?? "");
}

function isUtf8(bytes: Uint8Array): boolean {
  try {
    new TextDecoder("utf-8", { fatal: true }).decode(bytes);
    return true;
  } catch {
    return false;
  }
}
