// Finds the directives in a shader's text, and the place for another.

/** A line without its comments. */
export interface Line {
  from: number;
  /** The start of the next line. */
  to: number;
  code: string;
  /** How many conditionals it is inside. An #if and its #endif count as inside. */
  depth: number;
}

export function linesOf(text: string): Line[] {
  // A line that ends inside a comment, or with a backslash, is joined to the next.
  const code = text.replace(/"[^"\n]*"|\/\/.*|\/\*[^]*?\*\/|\\\n/g, (found) => (found.startsWith('"') ? found : " ".repeat(found.length)));
  let [from, depth] = [0, 0];
  return code.split("\n").map((own) => {
    if (/^\s*#\s*if/.test(own)) depth++;
    const line = { from, to: Math.min(from + own.length + 1, text.length), code: own.trim(), depth };
    if (/^\s*#\s*endif/.test(own)) depth = Math.max(depth - 1, 0);
    from = line.to;
    return line;
  });
}

/** Returns the start of the first line at which an #include may stand: after the opening comment and all that must come first. */
export function preambleEnd(text: string): number {
  const comesFirst = /^(?:precision\b|#\s*(?:version|extension|include|iChannel|define\s+WK_))/;
  let end = /^(?:[ \t]*\/\/.*\n)*/.exec(text)?.[0].length ?? 0;
  let needed = false;
  for (const { code, to, depth } of linesOf(text)) {
    if (!/^(?:$|#|precision\b[^{]*;$)/.test(code)) break;
    needed ||= comesFirst.test(code);
    if (needed && depth <= Number(/^#\s*endif/.test(code))) [end, needed] = [to, false];
  }
  return end;
}

const includedBy = ({ code }: Line) => /^#\s*include\s*[<"](.*)[>"]/.exec(code)?.[1];

/** Returns the start of a line that is outside every conditional, and before every #include. */
export function beforeIncludes(text: string): number {
  const lines = linesOf(text);
  const first = lines.findIndex(includedBy);
  return first < 0 ? preambleEnd(text) : (lines.slice(0, first).findLast(({ depth }) => depth === 0)?.to ?? 0);
}
