// Describing one control reads its ancestors, its row, the rows beside it and its namesakes in
// those. So while the page cannot change, each such reading is made once.

let isReading = false;
const memories: Map<object, unknown>[] = [];

/** Runs work during which the page cannot change. */
export function readingOnce<T>(work: () => T): T {
  if (isReading) return work();
  isReading = true;
  try {
    return work();
  } finally {
    isReading = false;
    for (const memory of memories) memory.clear();
  }
}

export function isReadingOnce(): boolean {
  return isReading;
}

export function once<T, Subject extends object = Element>(read: (subject: Subject) => T): (subject: Subject) => T {
  const memory = new Map<Subject, T>();
  memories.push(memory);
  return (subject) => {
    if (!isReading) return read(subject);
    let known = memory.get(subject);
    if (known === undefined && !memory.has(subject)) memory.set(subject, (known = read(subject)));
    return known as T;
  };
}

export const styleOf = once((element) => getComputedStyle(element));

/** Chrome counts them one by one, and a list may have thousands. */
export const childCountOf = once((parent) => parent.childElementCount);
