/** Reads a time as people type one: 90, 90 s, 1,5, 1:30 or 1:02:03.5. It returns NaN for anything else. */
export function secondsIn(text: string): number {
  const time = /^(?:\d+:){0,2}(?:\d+[.,]?\d*|[.,]\d+)(?=\s*s?$)/.exec(text.trim())?.[0] ?? "NaN";
  return time.replace(",", ".").split(":").reduce((sum, part) => 60 * sum + Number(part), 0);
}
