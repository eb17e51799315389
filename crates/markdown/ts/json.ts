// Reads a block's JSON. Each function throws on a wrong shape, which leaves the block as code.

export function object(value: unknown): Record<string, unknown> {
  if (typeof value !== "object" || value === null || Array.isArray(value)) {
    throw new TypeError("expected an object");
  }
  return value as Record<string, unknown>;
}

export function list(value: unknown, least: number, most: number): unknown[] {
  if (!Array.isArray(value) || value.length < least || value.length > most) {
    throw new TypeError(`expected a list of ${least} to ${most} items`);
  }
  return value;
}

/** Any value as text; a missing one is empty. */
export function text(value: unknown): string {
  if (value == null) return "";
  return typeof value === "object" ? JSON.stringify(value) : String(value);
}

/** A number, or a string that is only a number, as models often write them. */
export function asNumber(value: unknown): number | undefined {
  const isNumeral = typeof value === "string" && /^[+-]?(\d+(\.\d*)?|\.\d+)(e[+-]?\d+)?$/i.test(value);
  const number = isNumeral ? Number(value) : value;
  return typeof number === "number" && Number.isFinite(number) ? number : undefined;
}
