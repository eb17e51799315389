// Describing one control reads its row, the rows beside it and its namesakes in those. So while
// the page cannot change, each such reading is made once.

let readings: Map<object, Map<Element, unknown>> | undefined;

/** Runs work during which the page cannot change. */
export function readingOnce<T>(work: () => T): T {
  if (readings) return work();
  readings = new Map();
  try {
    return work();
  } finally {
    readings = undefined;
  }
}

export function once<T>(read: (element: Element) => T): (element: Element) => T {
  return (element) => {
    if (!readings) return read(element);
    let known = readings.get(read);
    if (!known) readings.set(read, (known = new Map()));
    if (!known.has(element)) known.set(element, read(element));
    return known.get(element) as T;
  };
}

export function isReadingOnce(): boolean {
  return !!readings;
}
