// Loads the decoder of text files, and tells it the user's country.

/** What `crates/charset` exports. */
interface Charset {
  default(): Promise<unknown>;
  decodeFile(bytes: Uint8Array, country: string): string;
}

const charset: Charset = await import(new URL("../charset.js", import.meta.url).href);
await charset.default();

export async function decodeText(bytes: Uint8Array): Promise<string> {
  return charset.decodeFile(bytes, new Intl.Locale(navigator.language).maximize().region ?? "");
}
