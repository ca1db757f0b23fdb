// welkin's own stand-in for the scriptable pipelines' file of that name, which a full-screen pass includes.
#pragma once
Texture2D _BlitTexture;
SamplerState sampler_PointClamp, sampler_LinearClamp, sampler_PointRepeat, sampler_LinearRepeat;
#define _BlitTexture_TexelSize welkin_texelSize(_BlitTexture)
#define _BlitMipLevel 0.0

struct Attributes { float4 positionOS : POSITION; float2 texcoord : TEXCOORD0; };
struct Varyings { float4 positionCS : SV_POSITION; float2 texcoord : TEXCOORD0; };

Varyings Vert(Attributes v) {
    Varyings corner = {UnityObjectToClipPos(v.positionOS), v.texcoord};
    return corner;
}
