// Plays mainSound in step with the picture. Blocks of samples are drawn as squares, a little before they are due.

/** The side of a block, as in internal/host. */
export const soundSide = 256;
const sampleRate = 44100;
const blockSamples = soundSide * soundSide;
const blockSeconds = blockSamples / sampleRate;
// In seconds: how early a block is drawn, how long it needs to start, and how far sound and picture may drift apart.
const [lookAhead, latency, maxDrift] = [0.75, 0.05, 0.25];

export class Speaker {
  readonly context = new AudioContext({ sampleRate });
  private readonly queued = new Set<AudioBufferSourceNode>();
  /** The context's time at the shader's time 0. */
  private origin?: number;
  private next = 0;

  /** Keeps the sound going at a time of the shader's. Draw returns a block as RGBA floats, or nothing if it is not ready. */
  follow(time: number, draw: (block: number) => Float32Array | undefined): void {
    const { context } = this;
    if (context.state !== "running") {
      void context.resume(); // a browser lets it once the user has touched the page
      return;
    }
    if (this.origin === undefined || Math.abs(context.currentTime - this.origin - time) > maxDrift) {
      this.stop();
      // Blocks join with no click only if they start on whole samples.
      this.origin = Math.round((context.currentTime - time) * sampleRate) / sampleRate;
      this.next = Math.max(Math.floor(time / blockSeconds), 0);
    }
    if (this.next * blockSeconds > time + lookAhead) return;
    const texels = draw(this.next);
    if (!texels) return;
    const buffer = context.createBuffer(2, blockSamples, sampleRate);
    for (const side of [0, 1]) {
      buffer.copyToChannel(new Float32Array(blockSamples).map((_, i) => Math.min(Math.max(texels[4 * i + side] ?? 0, -1), 1) || 0), side);
    }
    const source = new AudioBufferSourceNode(context, { buffer });
    const due = this.origin + this.next++ * blockSeconds;
    const start = Math.max(due, context.currentTime + latency);
    source.connect(context.destination);
    source.start(start, start - due);
    source.onended = () => this.queued.delete(source);
    this.queued.add(source);
  }

  stop(): void {
    for (const source of this.queued) source.stop();
    this.queued.clear();
    this.origin = undefined;
  }
}
