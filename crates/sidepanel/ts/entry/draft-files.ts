// Keeps what is attached to a draft in IndexedDB, which takes blobs. Each station has a database.

const TABLE = "drafts";

/** Requests run in the order in which they were made. */
let latest: Promise<unknown> = Promise.resolve();

function outcome<T>(request: IDBRequest<T>): Promise<T> {
  return new Promise((resolve, reject) => {
    request.addEventListener("success", () => resolve(request.result));
    request.addEventListener("error", () => reject(request.error));
  });
}

function inTable(station: string, ask: (table: IDBObjectStore) => IDBRequest): Promise<unknown> {
  const run = async () => {
    const opening = indexedDB.open(station);
    opening.addEventListener("upgradeneeded", () => opening.result.createObjectStore(TABLE));
    const database = await outcome(opening);
    try {
      return await outcome(ask(database.transaction(TABLE, "readwrite").objectStore(TABLE)));
    } finally {
      // An open connection would hold up the removal of the station.
      database.close();
    }
  };
  return (latest = latest.then(run, run));
}

export function read(station: string, key: string): Promise<unknown> {
  return inTable(station, (table) => table.get(key));
}

/** With no `chips`, it deletes. */
export function write(station: string, key: string, chips?: unknown[]): Promise<unknown> {
  return inTable(station, (table) => (chips ? table.put(chips, key) : table.delete(key)));
}
