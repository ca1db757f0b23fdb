// welkin's own stand-in for UnityCG.cginc and its neighbours: the macros. The rest is in library.cg and colour.cg.
#pragma once
#define UNITY_CG_INCLUDED

#define UNITY_PI 3.14159265
#define UNITY_TWO_PI 6.28318531
#define UNITY_FOUR_PI 12.5663706
#define UNITY_HALF_PI 1.57079633
#define UNITY_INV_PI 0.318309886
#define UNITY_INV_TWO_PI 0.159154943
#define UNITY_INV_FOUR_PI 0.0795774715
#define UNITY_INV_HALF_PI 0.636619772

#define TRANSFORM_TEX(uv, name) ((uv).xy * name##_ST.xy + name##_ST.zw)
#define COMPUTE_EYEDEPTH(depth) depth = -UnityObjectToViewPos(v.vertex).z
#define COMPUTE_DEPTH_01 (-UnityObjectToViewPos(v.vertex).z * _ProjectionParams.w)
#define COMPUTE_VIEW_NORMAL normalize(mul((float3x3)UNITY_MATRIX_IT_MV, v.normal))
#define TANGENT_SPACE_ROTATION \
    float3 binormal = v.tangent.w * cross(normalize(v.normal), normalize(v.tangent.xyz)); \
    float3x3 rotation = {v.tangent.xyz, binormal, v.normal}
#define DECODE_EYEDEPTH(depth) LinearEyeDepth(depth)
#define SAMPLE_DEPTH_TEXTURE(name, uv) tex2D(name, uv).r
#define SAMPLE_DEPTH_TEXTURE_PROJ(name, place) tex2Dproj(name, place).r
#define SAMPLE_DEPTH_TEXTURE_LOD(name, place) tex2Dlod(name, place).r
#define SAMPLE_RAW_DEPTH_TEXTURE(name, uv) tex2D(name, uv)
#define SAMPLE_RAW_DEPTH_TEXTURE_PROJ(name, place) tex2Dproj(name, place)
#define SAMPLE_RAW_DEPTH_TEXTURE_LOD(name, place) tex2Dlod(name, place)

// There is no fog, and nothing casts a shadow.
#define UNITY_FOG_COORDS(number)
#define UNITY_TRANSFER_FOG(to, position)
#define UNITY_APPLY_FOG(place, colour)
#define UNITY_APPLY_FOG_COLOR(place, colour, fog)
#define UNITY_OPAQUE_ALPHA(alpha) alpha = 1
#define SHADOW_COORDS(number)
#define LIGHTING_COORDS(first, second)
#define TRANSFER_SHADOW(to)
#define TRANSFER_VERTEX_TO_FRAGMENT(to)
#define SHADOW_ATTENUATION(from) 1.0
#define LIGHT_ATTENUATION(from) 1.0
#define UNITY_LIGHT_ATTENUATION(name, from, place) float name = 1;
