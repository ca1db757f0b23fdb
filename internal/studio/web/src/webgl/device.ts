// A description's programs and textures in one WebGL 2 context. A lost context needs a new Device.
import { at, type Code, type Description, type Form, type Part, type Picture, type Sampler, type Size, type TextureArray } from "./description";

// One triangle covers the viewport.
const vertexSource = "#version 300 es\nvoid main() { gl_Position = vec4(gl_VertexID == 1 ? 3 : -1, gl_VertexID == 2 ? 3 : -1, 0, 1); }";

export interface Texture {
  handle: WebGLTexture;
  target: GLenum;
  size: Size;
  /** It differs after any change of the texels. */
  version: number;
  /** The version that the mipmaps were made from. */
  derived: number;
}

/** An array's texture, and the version of what each layer was copied from. */
interface Layers {
  texture: Texture;
  versions: number[];
}

/** What one texture unit holds. */
export interface Unit {
  sampler: Sampler;
  texture: Texture;
}

interface Program {
  handle: WebGLProgram;
  fragment: WebGLShader;
  locations: Map<string, WebGLUniformLocation | null>;
}

async function unpack(level: string, texelBytes: number): Promise<Uint8Array<ArrayBuffer>> {
  const text = atob(level);
  const packed = new Uint8Array(text.length).map((_, i) => text.charCodeAt(i));
  const bytes = new Uint8Array(await new Response(new Blob([packed]).stream().pipeThrough(new DecompressionStream("deflate"))).arrayBuffer());
  for (let i = texelBytes; i < bytes.length; i++) bytes[i] = (bytes[i] ?? 0) + (bytes[i - texelBytes] ?? 0);
  return bytes;
}

export class Device {
  readonly pictures: Texture[] = [];
  private readonly programs = new Map<Code, Program>();
  private readonly arrays = new Map<TextureArray, Layers>();
  private readonly samplers = new Map<string, WebGLSampler>();
  private readonly textures = new Set<Texture>();
  private readonly framebuffer: WebGLFramebuffer;
  private readonly filtersFloats: boolean;
  private readonly drawsFloats: boolean;
  /** One for each check of a pass's loops whose answer is still to come. */
  private readonly loopChecks: WebGLQuery[] = [];
  private versions = 0;

  constructor(
    readonly gl: WebGL2RenderingContext,
    readonly description: Description,
  ) {
    this.drawsFloats = gl.getExtension("EXT_color_buffer_float") !== null;
    this.filtersFloats = gl.getExtension("OES_texture_float_linear") !== null;
    this.framebuffer = gl.createFramebuffer();
    gl.disable(gl.DITHER);
    gl.hint(gl.FRAGMENT_SHADER_DERIVATIVE_HINT, gl.NICEST);
  }

  /** Compiles the passes and uploads the pictures. Where the browser can, it does not hold up the page meanwhile. */
  async load(): Promise<void> {
    const { gl, description } = this;
    const parallel = gl.getExtension("KHR_parallel_shader_compile");
    const codes = description.passes.flatMap(({ name, code, measure }) => [code, measure].flatMap((c) => (c ? [{ name, code: c }] : [])));
    const started = codes.map(({ name, code }) => ({ name, ...this.link(code) }));
    for (const picture of description.pictures) this.pictures.push(await this.upload(picture));
    for (const { name, handle, fragment } of started) {
      while (parallel && gl.getProgramParameter(handle, parallel.COMPLETION_STATUS_KHR) === false) await new Promise((wake) => setTimeout(wake, 10));
      if (!gl.getProgramParameter(handle, gl.LINK_STATUS)) {
        throw new Error(`this browser does not compile the pass '${name}': ${gl.getShaderInfoLog(fragment) ?? ""}${gl.getProgramInfoLog(handle) ?? ""}`);
      }
    }
  }

  private link(code: Code): Program {
    const { gl } = this;
    const handle = gl.createProgram();
    const attach = (stage: GLenum, source: string) => {
      const shader = gl.createShader(stage);
      if (!shader) throw new Error("the WebGL context is lost");
      gl.shaderSource(shader, source);
      gl.compileShader(shader);
      gl.attachShader(handle, shader);
      gl.deleteShader(shader); // the program keeps it
      return shader;
    };
    attach(gl.VERTEX_SHADER, vertexSource);
    const program: Program = { handle, fragment: attach(gl.FRAGMENT_SHADER, code.source), locations: new Map() };
    gl.linkProgram(handle);
    this.programs.set(code, program);
    return program;
  }

  private async upload(picture: Picture): Promise<Texture> {
    const floats = picture.format !== "byte";
    const levels = await Promise.all(picture.levels.map((level) => unpack(level, floats ? 16 : 4)));
    const texture = this.allocate(picture, picture.size);
    levels.forEach((bytes, level) => this.fill(texture, floats ? new Float32Array(bytes.buffer) : bytes, level));
    if (levels.length > 1) texture.derived = texture.version;
    return texture;
  }

  /** Returns a texture of zeros. */
  allocate(form: Form, size: Size, isArray = false): Texture {
    const { gl } = this;
    const [width, height, depth] = size;
    const target = isArray ? gl.TEXTURE_2D_ARRAY : { flat: gl.TEXTURE_2D, volume: gl.TEXTURE_3D, cube: gl.TEXTURE_CUBE_MAP }[form.shape];
    // Many phones filter only half floats.
    const format = form.format === "float" && !this.filtersFloats && this.isFiltered(form) ? "half" : form.format;
    const internal = { byte: gl.RGBA8, half: gl.RGBA16F, float: gl.RGBA32F }[format];
    const levels = form.mipmaps ? 32 - Math.clz32(Math.max(width, height, form.shape === "volume" ? depth : 1)) : 1;
    const texture = { handle: gl.createTexture(), target, size, version: 0, derived: 0 };
    this.textures.add(texture);
    gl.bindTexture(target, texture.handle);
    if (form.shape === "volume" || isArray) gl.texStorage3D(target, levels, internal, width, height, depth);
    else gl.texStorage2D(target, levels, internal, width, height);
    if (gl.getError() !== gl.NO_ERROR) throw new Error(`this device has no room for a texture of ${size.join("x")}`);
    return texture;
  }

  private isFiltered(form: Form): boolean {
    const { passes, pictures } = this.description;
    const blends = (s: Sampler) => s.minify !== this.gl.NEAREST || s.magnify !== this.gl.NEAREST;
    const filters = (s: Sampler) => blends(s) && (s.from === "pass" ? passes : pictures)[s.index] === form;
    return passes.some(({ code }) => code?.samplers.some(filters));
  }

  free(texture: Texture | undefined): void {
    if (texture && this.textures.delete(texture)) this.gl.deleteTexture(texture.handle);
  }

  fill(texture: Texture, texels: Uint8Array | Float32Array, level = 0): void {
    const { gl } = this;
    const side = (axis: 0 | 1 | 2) => Math.max(texture.size[axis] >> level, 1);
    const type = texels instanceof Uint8Array ? gl.UNSIGNED_BYTE : gl.FLOAT;
    gl.bindTexture(texture.target, texture.handle);
    if (texture.target === gl.TEXTURE_3D) {
      gl.texSubImage3D(texture.target, level, 0, 0, 0, side(0), side(1), side(2), gl.RGBA, type, texels);
    } else {
      for (let layer = 0; layer < texture.size[2]; layer++) {
        gl.texSubImage2D(this.face(texture, layer), level, 0, 0, side(0), side(1), gl.RGBA, type, texels, 4 * side(0) * side(1) * layer);
      }
    }
    texture.version = ++this.versions;
  }

  private face({ target }: Texture, layer: number): GLenum {
    return target === this.gl.TEXTURE_CUBE_MAP ? this.gl.TEXTURE_CUBE_MAP_POSITIVE_X + layer : target;
  }

  /** Sends what follows to a layer of a texture, or else to the canvas. */
  drawInto(texture: Texture | undefined, layer = 0): void {
    const { gl } = this;
    gl.bindFramebuffer(gl.FRAMEBUFFER, texture ? this.framebuffer : null);
    gl.viewport(0, 0, texture?.size[0] ?? gl.drawingBufferWidth, texture?.size[1] ?? gl.drawingBufferHeight);
    if (!texture) return;
    if (texture.target === gl.TEXTURE_3D) gl.framebufferTextureLayer(gl.FRAMEBUFFER, gl.COLOR_ATTACHMENT0, texture.handle, 0, layer);
    else gl.framebufferTexture2D(gl.FRAMEBUFFER, gl.COLOR_ATTACHMENT0, this.face(texture, layer), texture.handle, 0);
    if (!this.drawsFloats && gl.checkFramebufferStatus(gl.FRAMEBUFFER) !== gl.FRAMEBUFFER_COMPLETE) throw new Error("this device cannot draw into textures of floats");
    texture.version = ++this.versions;
  }

  clear(): void {
    this.gl.clear(this.gl.COLOR_BUFFER_BIT);
  }

  /** Takes a texture for each of the code's samplers, and brings its arrays up to date. It must come before drawInto. */
  units(code: Code, textures: Texture[]): Unit[] {
    const units = new Map<string, Unit>();
    code.samplers.forEach((sampler, i) => {
      const array = code.arrays?.find(({ name }) => name === sampler.name);
      const texture = at(textures, i);
      units.set(sampler.name, array ? { sampler: { ...sampler, wrap: array.wrap, reads: "now" }, texture: this.copy(texture, sampler, array) } : { sampler, texture });
    });
    return [...units.values()];
  }

  /** Copies a pass's texture to its layer, unless it is there, and returns the array's. */
  private copy(from: Texture, { index, layer = 0 }: Sampler, array: TextureArray): Texture {
    const { gl } = this;
    let layers = this.arrays.get(array);
    if (!layers) this.arrays.set(array, (layers = { texture: this.allocate(at(this.description.passes, index), array.size, true), versions: [] }));
    const { texture, versions } = layers;
    if (versions[layer] === from.version) return texture;
    gl.bindFramebuffer(gl.FRAMEBUFFER, this.framebuffer);
    gl.framebufferTexture2D(gl.FRAMEBUFFER, gl.COLOR_ATTACHMENT0, from.target, from.handle, 0);
    gl.bindTexture(texture.target, texture.handle);
    // Where there is room, the first column and row follow the last, so that a filter can blend across a repeat.
    const starts = (axis: 0 | 1) => (from.size[axis] < array.size[axis] ? [0, from.size[axis]] : [0]);
    for (const y of starts(1)) {
      for (const x of starts(0)) gl.copyTexSubImage3D(texture.target, 0, x, y, layer, 0, 0, x ? 1 : from.size[0], y ? 1 : from.size[1]);
    }
    versions[layer] = from.version;
    texture.version = ++this.versions;
    return texture;
  }

  /** Runs code, with a value for each of its uniforms. */
  draw(code: Code, size: Size, values: number[][], units: Unit[]): void {
    const { gl } = this;
    const program = this.programs.get(code);
    if (!program) throw new Error("the code has not been loaded");
    const locate = (name: string) => {
      if (!program.locations.has(name)) program.locations.set(name, gl.getUniformLocation(program.handle, name));
      return program.locations.get(name) ?? null;
    };
    gl.useProgram(program.handle);
    gl.uniform2f(locate("welkin_size"), size[0], size[1]);
    code.uniforms.forEach(({ parts }, i) => {
      for (const { name, call, offset, length } of parts) {
        const numbers = at(values, i).slice(offset, offset + length);
        if (isMatrix(call)) gl[`uniform${call}v`](locate(name), false, numbers);
        else gl[`uniform${call}v`](locate(name), numbers);
      }
    });
    units.forEach(({ sampler, texture }, unit) => {
      gl.activeTexture(gl.TEXTURE0 + unit);
      gl.bindTexture(texture.target, texture.handle);
      gl.bindSampler(unit, this.sampler(sampler));
      gl.uniform1i(locate(sampler.name), unit);
      if (sampler.minify >= gl.NEAREST_MIPMAP_NEAREST && sampler.reads !== "size" && texture.derived !== texture.version) {
        gl.generateMipmap(texture.target);
        texture.derived = texture.version;
      }
    });
    if (code.counted) this.checkLoops(locate("welkin_stride"), size);
    gl.drawArrays(gl.TRIANGLES, 0, 3);
  }

  /** Runs a grid of the pixels that are about to be drawn, and asks whether any is not discarded. WebGL has no other way to hear from a shader without waiting. */
  private checkLoops(stride: WebGLUniformLocation | null, [width, height]: Size): void {
    const { gl } = this;
    const [across, up] = [Math.min(width, 32), Math.min(height, 32)];
    const query = gl.createQuery();
    gl.viewport(0, 0, across, up);
    gl.uniform2f(stride, width / across, height / up);
    gl.beginQuery(gl.ANY_SAMPLES_PASSED, query);
    gl.drawArrays(gl.TRIANGLES, 0, 3);
    gl.endQuery(gl.ANY_SAMPLES_PASSED);
    gl.uniform2f(stride, 0, 0);
    gl.viewport(0, 0, width, height);
    this.loopChecks.push(query);
  }

  /** Reports whether a loop is found to have run out of steps, since this was last asked. */
  ranOut(): boolean {
    const { gl, loopChecks } = this;
    let found = false;
    for (let query; (query = loopChecks[0]) && gl.getQueryParameter(query, gl.QUERY_RESULT_AVAILABLE); loopChecks.shift()) {
      found ||= Boolean(gl.getQueryParameter(query, gl.QUERY_RESULT));
      gl.deleteQuery(query);
    }
    return found;
  }

  private sampler({ minify, magnify, wrap }: Sampler): WebGLSampler {
    const { gl } = this;
    const key = [minify, magnify, wrap].join();
    let sampler = this.samplers.get(key);
    if (!sampler) {
      this.samplers.set(key, (sampler = gl.createSampler()));
      gl.samplerParameteri(sampler, gl.TEXTURE_MIN_FILTER, minify);
      gl.samplerParameteri(sampler, gl.TEXTURE_MAG_FILTER, magnify);
      for (const axis of [gl.TEXTURE_WRAP_S, gl.TEXTURE_WRAP_T, gl.TEXTURE_WRAP_R]) {
        gl.samplerParameteri(sampler, axis, { repeat: gl.REPEAT, clamp: gl.CLAMP_TO_EDGE, mirror: gl.MIRRORED_REPEAT }[wrap]);
      }
    }
    return sampler;
  }

  /** Returns the RGBA floats that were drawn last. */
  read([width, height]: Size): Float32Array {
    const texels = new Float32Array(4 * width * height);
    this.gl.readPixels(0, 0, width, height, this.gl.RGBA, this.gl.FLOAT, texels);
    return texels;
  }

  /** Waits until all that has been asked for is drawn. */
  async idle(): Promise<void> {
    const { gl } = this;
    const fence = gl.fenceSync(gl.SYNC_GPU_COMMANDS_COMPLETE, 0);
    gl.flush();
    while (fence && gl.getSyncParameter(fence, gl.SYNC_STATUS) === gl.UNSIGNALED) await new Promise((wake) => setTimeout(wake));
    gl.deleteSync(fence);
  }

  destroy(): void {
    for (const texture of this.textures) this.free(texture);
    for (const { handle } of this.programs.values()) this.gl.deleteProgram(handle);
    for (const sampler of this.samplers.values()) this.gl.deleteSampler(sampler);
    for (const query of this.loopChecks) this.gl.deleteQuery(query);
    this.gl.deleteFramebuffer(this.framebuffer);
  }
}

function isMatrix(call: Part["call"]): call is Extract<Part["call"], `Matrix${string}`> {
  return call.startsWith("Matrix");
}
