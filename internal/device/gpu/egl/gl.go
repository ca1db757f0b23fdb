package egl

import "unsafe"

// The names of OpenGL ES that are used.
const (
	MaxTextureSize               = 0x0D33
	Max3DTextureSize             = 0x8073
	MaxCubeMapTextureSize        = 0x851C
	MaxViewportDims              = 0x0D3A
	Dither                       = 0x0BD0
	ScissorTest                  = 0x0C11
	FragmentShaderDerivativeHint = 0x8B8B
	Nicest                       = 0x1102
	Triangles                    = 0x0004

	VertexShader   = 0x8B31
	FragmentShader = 0x8B30
	CompileStatus  = 0x8B81
	LinkStatus     = 0x8B82

	Texture0                = 0x84C0
	Texture2D               = 0x0DE1
	Texture3D               = 0x806F
	TextureCubeMap          = 0x8513
	TextureCubeMapPositiveX = 0x8515
	RGBA                    = 0x1908
	RGBA8                   = 0x8058
	RGBA16F                 = 0x881A
	RGBA32F                 = 0x8814
	UnsignedByte            = 0x1401
	Float                   = 0x1406
	TextureMinFilter        = 0x2801
	TextureMagFilter        = 0x2800
	TextureWrapS            = 0x2802
	TextureWrapT            = 0x2803
	TextureWrapR            = 0x8072
	Nearest                 = 0x2600
	Repeat                  = 0x2901
	ClampToEdge             = 0x812F
	MirroredRepeat          = 0x8370

	Framebuffer      = 0x8D40
	ColorAttachment0 = 0x8CE0
	Color            = 0x1800
	PixelPackBuffer  = 0x88EB
	StreamRead       = 0x88E1
	MapReadBit       = 0x0001

	SyncGPUCommandsComplete = 0x9117
	TimeoutExpired          = 0x911B
	AnySamplesPassed        = 0x8C2F
	QueryResult             = 0x8866

	ShaderStorageBuffer    = 0x90D2
	BufferUpdateBarrierBit = 0x0200

	maxFragmentStorageBlocks = 0x90DA
	majorVersion             = 0x821B
	textureCubeMapSeamless   = 0x884F
	minorVersion             = 0x821C
	renderer                 = 0x1F01
	version                  = 0x1F02
	extensions               = 0x1F03
	outOfMemory              = 0x0505
	contextLost              = 0x0507
)

// GL is the functions of OpenGL ES 3.0 that are used, without their prefix.
type GL struct {
	GetError          func() uint32
	GetString         func(name uint32) string
	GetIntegerv       func(name uint32, values []int32)
	Enable, Disable   func(capability uint32)
	Hint              func(target, mode uint32)
	Viewport, Scissor func(x, y, width, height int32)
	ColorMask         func(r, g, b, a bool)
	GenVertexArrays   func(count int32, names *uint32)
	BindVertexArray   func(name uint32)
	DrawArrays        func(mode uint32, first, count int32)
	Flush             func()

	CreateShader                           func(stage uint32) uint32
	ShaderSource                           func(shader uint32, count int32, texts **byte, lengths *int32)
	CompileShader, DeleteShader            func(shader uint32)
	CreateProgram                          func() uint32
	AttachShader                           func(program, shader uint32)
	LinkProgram, UseProgram, DeleteProgram func(program uint32)
	GetShaderiv, GetProgramiv              func(object, name uint32, value *int32)
	GetShaderInfoLog, GetProgramInfoLog    func(object uint32, room int32, length *int32, log []byte)
	GetUniformLocation                     func(program uint32, name string) int32

	Uniform1fv, Uniform2fv, Uniform3fv, Uniform4fv           SetVectors
	Uniform1iv, Uniform2iv, Uniform3iv, Uniform4iv           SetVectors
	Uniform1uiv, Uniform2uiv, Uniform3uiv, Uniform4uiv       SetVectors
	UniformMatrix2fv, UniformMatrix2x3fv, UniformMatrix2x4fv SetMatrices
	UniformMatrix3x2fv, UniformMatrix3fv, UniformMatrix3x4fv SetMatrices
	UniformMatrix4x2fv, UniformMatrix4x3fv, UniformMatrix4fv SetMatrices

	GenTextures, DeleteTextures   func(count int32, names *uint32)
	ActiveTexture, GenerateMipmap func(which uint32)
	BindTexture                   func(target, texture uint32)
	TexStorage2D                  func(target uint32, levels int32, format uint32, width, height int32)
	TexStorage3D                  func(target uint32, levels int32, format uint32, width, height, depth int32)
	TexSubImage2D                 func(target uint32, level, x, y, width, height int32, format, element uint32, texels []byte)
	TexSubImage3D                 func(target uint32, level, x, y, z, width, height, depth int32, format, element uint32, texels []byte)
	GenSamplers                   func(count int32, names *uint32)
	BindSampler                   func(unit, sampler uint32)
	SamplerParameteri             func(sampler, name uint32, value int32)

	GenFramebuffers, GenBuffers func(count int32, names *uint32)
	BindFramebuffer, BindBuffer func(target, name uint32)
	BindBufferBase              func(target, index, name uint32)
	FramebufferTexture2D        func(target, attachment, face, texture uint32, level int32)
	FramebufferTextureLayer     func(target, attachment, texture uint32, level, layer int32)
	ClearBufferfv               func(buffer uint32, index int32, colour *[4]float32)
	BufferData                  func(target uint32, size int, data *byte, usage uint32)
	ReadPixels                  func(x, y, width, height int32, format, element uint32, offset uintptr)
	MapBufferRange              func(target uint32, offset, length int, access uint32) unsafe.Pointer
	UnmapBuffer                 func(target uint32) bool

	FenceSync         func(condition, flags uint32) uintptr
	ClientWaitSync    func(fence uintptr, flags uint32, nanoseconds uint64) uint32
	DeleteSync        func(fence uintptr)
	GenQueries        func(count int32, names *uint32)
	BeginQuery        func(target, query uint32)
	EndQuery          func(target uint32)
	GetQueryObjectuiv func(query, name uint32, value *uint32)
}

// Storage is those of OpenGL ES 3.1, which a context has if it [Context.StoresFromFragments].
type Storage struct {
	MemoryBarrier func(barriers uint32)
}

// The setters of uniforms take their numbers as bits.
type (
	SetVectors  func(location, count int32, words []uint32)
	SetMatrices func(location, count int32, transpose bool, words []uint32)
)
