// For clean-up and caches, whose failure changes no answer. These give no value, so an error cannot become one.

export function bestEffort(action: () => unknown): void {
  try {
    action();
  } catch {
    // The caller has nothing to do differently.
  }
}

export async function bestEffortAsync(work: Promise<unknown> | undefined): Promise<void> {
  await Promise.allSettled([work]);
}
