/** localStorage that never throws: a browser may deny it, or have no room left. */
export const storage = {
  read(key: string): string | null {
    try {
      return localStorage.getItem(`assay:${key}`);
    } catch {
      return null;
    }
  },
  readJson<T>(key: string): T | null {
    try {
      return JSON.parse(storage.read(key) ?? "null") as T | null;
    } catch {
      return null;
    }
  },
  removeAll(prefix: string): void {
    try {
      for (const key of Object.keys(localStorage)) if (key.startsWith(`assay:${prefix}`)) localStorage.removeItem(key);
    } catch {
      // Then nothing was stored either.
    }
  },
  write(key: string, value: string | null): void {
    try {
      if (value === null) localStorage.removeItem(`assay:${key}`);
      else localStorage.setItem(`assay:${key}`, value);
    } catch {
      // What is stored here is a convenience or a second copy.
    }
  },
};
