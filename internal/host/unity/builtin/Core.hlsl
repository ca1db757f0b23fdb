// welkin's own stand-in for what an unlit shader takes from the scriptable pipelines' Core.hlsl.
#pragma once

typedef float real;
typedef float2 real2;
typedef float3 real3;
typedef float4 real4;

#define PI 3.14159265
#define TWO_PI 6.28318531
#define HALF_PI 1.57079633
#define INV_PI 0.318309886

#define TEXTURE2D(name) Texture2D name
#define TEXTURE2D_X(name) Texture2D name
#define TEXTURE2D_FLOAT(name) Texture2D name
#define TEXTURE2D_X_FLOAT(name) Texture2D name
#define TEXTURE3D(name) Texture3D name
#define TEXTURECUBE(name) TextureCube name
#define SAMPLER(name) SamplerState name
#define SAMPLE_TEXTURE2D(name, state, uv) name.Sample(state, uv)
#define SAMPLE_TEXTURE2D_X(name, state, uv) name.Sample(state, uv)
#define SAMPLE_TEXTURE2D_LOD(name, state, uv, level) name.SampleLevel(state, uv, level)
#define SAMPLE_TEXTURE2D_X_LOD(name, state, uv, level) name.SampleLevel(state, uv, level)
#undef SAMPLE_DEPTH_TEXTURE
#define SAMPLE_DEPTH_TEXTURE(name, state, uv) name.Sample(state, uv).r
#define SAMPLE_TEXTURE3D(name, state, place) name.Sample(state, place)
#define SAMPLE_TEXTURE3D_LOD(name, state, place, level) name.SampleLevel(state, place, level)
#define SAMPLE_TEXTURECUBE(name, state, direction) name.Sample(state, direction)
#define SAMPLE_TEXTURECUBE_LOD(name, state, direction, level) name.SampleLevel(state, direction, level)
#define TRANSFORM_TEX(uv, name) ((uv).xy * name##_ST.xy + name##_ST.zw)

float3 TransformObjectToWorld(float3 p) { return mul(unity_ObjectToWorld, float4(p, 1)); }
float3 TransformWorldToObject(float3 p) { return mul(unity_WorldToObject, float4(p, 1)); }
float3 TransformObjectToWorldNormal(float3 n) { return UnityObjectToWorldNormal(n); }
float3 TransformObjectToWorldDir(float3 d) { return UnityObjectToWorldDir(d); }
float3 TransformWorldToView(float3 p) { return UnityWorldToViewPos(p); }
float4 TransformWorldToHClip(float3 p) { return UnityWorldToClipPos(p); }
float4 TransformObjectToHClip(float3 p) { return UnityObjectToClipPos(p); }
float3 GetCameraPositionWS() { return _WorldSpaceCameraPos; }
float ComputeFogFactor(float depth) { return 0; }
float3 MixFog(float3 colour, float factor) { return colour; }

struct VertexPositionInputs { float3 positionWS, positionVS; float4 positionCS, positionNDC; };

VertexPositionInputs GetVertexPositionInputs(float3 p) {
    float4 onScreen = UnityObjectToClipPos(p);
    VertexPositionInputs all = {TransformObjectToWorld(p), UnityObjectToViewPos(p), onScreen, ComputeScreenPos(onScreen)};
    return all;
}
