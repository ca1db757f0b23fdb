import { buttonOf } from "./commands";
import { messageOf } from "./dom";
import type { Player } from "./player";
import { frameRate } from "./protocol";
import type { Socket } from "./socket";
import { Speaker } from "./webgl/speaker";
import type { Workspace } from "./workspace";

/** The seconds by which a song and the picture may drift apart. */
const maxDrift = 0.25;

/** Plays mainSound, which welkin works out, and the songs in the channels, in step with the timeline. */
export class Sound {
  private speaker?: Speaker;
  private songs: HTMLAudioElement[] = [];
  /** The block that is wanted next, with its samples once they have come. */
  private block?: { index: number; texels?: Float32Array };
  private readonly button = buttonOf("sound");

  constructor(
    private readonly socket: Socket,
    private readonly workspace: Workspace,
    private readonly player: Player,
  ) {
    workspace.built.on(({ works, hasSound, songs }) => {
      if (!works) return;
      this.button.hidden = !hasSound && songs.length === 0;
      this.speaker?.stop();
      this.block = undefined;
      const kept = songs.map((route) => this.songs.find(({ src }) => src.endsWith(route)) ?? Object.assign(new Audio(), { preload: "none", loop: true, src: route }));
      for (const song of this.songs) if (!kept.includes(song)) song.pause();
      this.songs = kept;
    });
    player.moved.on((index) => this.follow(index / frameRate));
    document.addEventListener("visibilitychange", () => this.stop());
    socket.closed.on(() => this.stop());
  }

  toggle(): void {
    this.stop();
    void this.speaker?.context.close();
    this.speaker = this.speaker ? undefined : new Speaker();
    this.button.ariaPressed = String(this.speaker !== undefined);
  }

  private stop(): void {
    this.speaker?.stop();
    for (const song of this.songs) song.pause();
  }

  private follow(time: number): void {
    if (!this.speaker || !this.player.playing) {
      this.stop();
      return;
    }
    if (this.workspace.build?.hasSound) this.speaker.follow(time, (index) => this.samples(index));
    for (const song of this.songs) {
      const due = time % (song.duration || Infinity);
      if (!song.seeking && Math.abs(song.currentTime - due) > maxDrift) song.currentTime = due;
      if (song.paused && !song.error) song.play().catch(() => song.error && this.fail("this browser cannot play the song; try MP3, Ogg or WAV"));
    }
  }

  private fail(why: string): void {
    if (this.speaker) this.toggle();
    this.player.remark(`No sound: ${why}`);
  }

  private samples(index: number): Float32Array | undefined {
    if (this.block?.index !== index) {
      const block: typeof this.block = (this.block = { index });
      this.socket.ask("sound", index).then(
        (text) => {
          const pairs = new Float32Array(Uint8Array.from(atob(text), (byte) => byte.charCodeAt(0)).buffer);
          block.texels = new Float32Array(2 * pairs.length).map((_, i) => pairs[2 * (i >> 2) + (i & 1)] ?? 0);
        },
        (error: unknown) => this.fail(messageOf(error)),
      );
    }
    return this.block.texels;
  }
}
