/** Counts a text's tokens, and may stop counting once there are more than `enough`. */
export type CountTokens = (text: string, enough: number) => number;

/** A moved window starts this full, so that it stays put for many lines of typing. */
const freshShare = 0.75;
/** Text before the pin is worth a cold prefill once the window is this empty. */
const lowShare = 0.5;
const headChars = 200;
const mostPlacesTried = 8;

export function sharedLength<T>(a: ArrayLike<T>, b: ArrayLike<T>, known = 0): number {
  let length = known;
  while (length < a.length && length < b.length && a[length] === b[length]) length++;
  return length;
}

/** Where the last window starts in the new prefix. In repetitive code, the place that agrees the longest. */
function findPin(prefix: string, last: string): number | undefined {
  const head = last.slice(0, headChars);
  if (head === "") return undefined;
  let best: { at: number; length: number } | undefined;
  let at = prefix.indexOf(head);
  for (let tried = 0; at >= 0 && tried < mostPlacesTried; tried++, at = prefix.indexOf(head, at + 1)) {
    const length =
      prefix.slice(at, at + last.length) === last ? last.length : sharedLength(prefix.slice(at), last);
    if (!best || length > best.length) best = { at, length };
    if (length === last.length) break;
  }
  return best?.at;
}

/** The first line start in the first half of the text, or else the first whole character. */
function fromCleanStart(prefix: string, at: number): string {
  const lineStart = prefix.indexOf("\n", at - 1) + 1;
  const text = prefix.slice(lineStart > 0 && lineStart < (at + prefix.length) / 2 ? lineStart : at);
  return text.replace(/^[\udc00-\udfff]/, "");
}

function freshWindow(prefix: string, budget: number, count: CountTokens): string {
  // Code rarely averages more characters a token than this, so longer text is not worth tokenizing.
  const mostChars = 6 * budget;
  let window = prefix.length > mostChars ? fromCleanStart(prefix, prefix.length - mostChars) : prefix;
  let tokens = count(window, Number.POSITIVE_INFINITY);
  if (window === prefix && tokens <= budget) return window;
  while (tokens > freshShare * budget) {
    const keep = Math.floor((window.length * freshShare * budget) / tokens);
    window = fromCleanStart(window, window.length - keep);
    tokens = count(window, Number.POSITIVE_INFINITY);
  }
  return window;
}

/** The end of the prefix that goes in the prompt. Its start stays where it was for as long as it can. */
export function pinWindow(prefix: string, last: string, budget: number, count: CountTokens): string {
  const pin = findPin(prefix, last);
  if (pin !== undefined) {
    const window = prefix.slice(pin);
    const tokens = count(window, budget);
    if (tokens <= budget && (pin === 0 || tokens >= lowShare * budget)) return window;
  }
  return freshWindow(prefix, budget, count);
}
