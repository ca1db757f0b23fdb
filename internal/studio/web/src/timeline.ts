import { fillSlider } from "./controls";
import { byId } from "./dom";
import { frameRate } from "./protocol";

const shortestRange = 30 * frameRate;

/** Reads a time as people type one: 90, 90 s, 1,5, 1:30 or 1:02:03.5. It returns NaN for anything else. */
function secondsIn(text: string): number {
  const time = /^(?:\d+:){0,2}(?:\d+[.,]?\d*|[.,]\d+)(?=\s*s?$)/.exec(text.trim())?.[0] ?? "NaN";
  return time.replace(",", ".").split(":").reduce((sum, part) => 60 * sum + Number(part), 0);
}

/** The clock and the scrubber. */
export class Timeline {
  private index = 0;
  private readonly scrubber = byId("scrubber", HTMLInputElement);
  private readonly clock = byId("time", HTMLInputElement);

  constructor(pause: () => void, stopAt: (index: number) => void) {
    const { scrubber, clock } = this;
    scrubber.oninput = () => stopAt(scrubber.valueAsNumber);
    scrubber.onpointerup = () => setTimeout(() => this.show(this.index));
    clock.onfocus = () => {
      pause();
      clock.select();
    };
    clock.onchange = () => {
      const seconds = secondsIn(clock.value);
      if (!Number.isNaN(seconds)) stopAt(Math.round(frameRate * seconds));
      clock.value = this.seconds;
    };
  }

  /** The user's hand is on the scrubber. */
  get held(): boolean {
    return this.scrubber.matches(":active");
  }

  private get seconds(): string {
    return (this.index / frameRate).toFixed(2);
  }

  show(index: number): void {
    const { scrubber, clock } = this;
    this.index = index;
    // The range is the least that holds the frame.
    if (!this.held) scrubber.max = String(shortestRange * 2 ** Math.max(Math.ceil(Math.log2(index / shortestRange)), 0));
    scrubber.valueAsNumber = index;
    scrubber.ariaValueText = `${this.seconds} seconds`;
    fillSlider(scrubber);
    if (document.activeElement !== clock) clock.value = this.seconds;
    clock.title = `Frame ${index}`;
  }
}
