// welkin's own stand-in for the file of that name. The texture is the picture, and has one update zone.
#pragma once
#include "UnityCG.cginc"

#define _CustomRenderTextureWidth _ScreenParams.x
#define _CustomRenderTextureHeight _ScreenParams.y
#define _CustomRenderTextureDepth 1.0

// The frame before, once it is bound to "self".
sampler2D _SelfTexture2D;

struct v2f_customrendertexture { float4 vertex : SV_POSITION; float3 localTexcoord : TEXCOORD0, globalTexcoord : TEXCOORD1; };
struct v2f_init_customrendertexture { float4 vertex : SV_POSITION; float3 texcoord : TEXCOORD0; };

v2f_customrendertexture CustomRenderTextureVertexShader(appdata_base v) {
    v2f_customrendertexture corner = {UnityObjectToClipPos(v.vertex), v.texcoord.xyz, v.texcoord.xyz};
    return corner;
}

v2f_init_customrendertexture InitCustomRenderTextureVertexShader(appdata_base v) {
    v2f_init_customrendertexture corner = {UnityObjectToClipPos(v.vertex), v.texcoord.xyz};
    return corner;
}
