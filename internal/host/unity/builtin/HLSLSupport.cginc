// The macros that every Unity shader has. The conventions are OpenGL's: v = 0 is at the bottom.
#pragma once

#define UNITY_VERSION 202230
#define SHADER_TARGET 35
#define SHADER_API_GLCORE 1
#define UNITY_COLORSPACE_GAMMA 1
#define UNITY_NEAR_CLIP_VALUE (-1.0)

#define UNITY_BRANCH [branch]
#define UNITY_FLATTEN [flatten]
#define UNITY_LOOP [loop]
#define UNITY_UNROLL [unroll]
#define UNITY_FASTOPT [fastopt]
#define UNITY_VPOS_TYPE float4
#define UNITY_POSITION(name) float4 name : SV_POSITION
#define UNITY_INITIALIZE_OUTPUT(type, name) name = (type)0;
#define UNITY_PROJ_COORD(place) place
#define CBUFFER_START(name)
#define CBUFFER_END

#define UNITY_DECLARE_TEX2D(name) sampler2D name
#define UNITY_DECLARE_TEX2D_NOSAMPLER(name) sampler2D name
#define UNITY_DECLARE_TEX3D(name) sampler3D name
#define UNITY_DECLARE_TEXCUBE(name) samplerCUBE name
#define UNITY_DECLARE_SCREENSPACE_TEXTURE(name) sampler2D name;
#define UNITY_DECLARE_DEPTH_TEXTURE(name) sampler2D name
#define UNITY_SAMPLE_TEX2D(name, uv) tex2D(name, uv)
#define UNITY_SAMPLE_TEX2D_LOD(name, uv, level) name.SampleLevel(uv, level)
#define UNITY_SAMPLE_TEX2D_SAMPLER(name, other, uv) tex2D(name, uv)
#define UNITY_SAMPLE_TEX3D(name, place) tex3D(name, place)
#define UNITY_SAMPLE_TEXCUBE(name, direction) texCUBE(name, direction)
#define UNITY_SAMPLE_TEXCUBE_LOD(name, direction, level) name.SampleLevel(direction, level)
#define UNITY_SAMPLE_SCREENSPACE_TEXTURE(name, uv) tex2D(name, uv)
#define UNITY_SAMPLE_1CHANNEL(name, uv) tex2D(name, uv).a
#define UNITY_SAMPLE_DEPTH(texel) (texel).r

// There is one instance and one eye.
#define UNITY_VERTEX_INPUT_INSTANCE_ID
#define UNITY_VERTEX_OUTPUT_STEREO
#define UNITY_SETUP_INSTANCE_ID(from)
#define UNITY_TRANSFER_INSTANCE_ID(from, to)
#define UNITY_INITIALIZE_VERTEX_OUTPUT_STEREO(to)
#define UNITY_SETUP_STEREO_EYE_INDEX_POST_VERTEX(from)
#define UNITY_INSTANCING_BUFFER_START(name)
#define UNITY_INSTANCING_BUFFER_END(name)
#define UNITY_DEFINE_INSTANCED_PROP(type, name) type name;
#define UNITY_ACCESS_INSTANCED_PROP(buffer, name) name
