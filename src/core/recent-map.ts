interface RecentMap<Value> {
  get(key: string): Value | undefined;
  set(key: string, value: Value): void;
}

/** Forgets its oldest keys, so that a long run's memory stays flat. */
export function recentMap<Value>(limit: number): RecentMap<Value> {
  const map = new Map<string, Value>();
  return {
    get: (key) => map.get(key),
    set(key, value): void {
      map.set(key, value);
      if (map.size > limit) map.delete(map.keys().next().value ?? key);
    },
  };
}
