// welkin's own stand-in for the universal pipeline's file of that name.
#pragma once
Texture2D _CameraOpaqueTexture;
SamplerState sampler_CameraOpaqueTexture;
float3 SampleSceneColor(float2 uv) { return tex2D(_CameraOpaqueTexture, uv).rgb; }
float3 LoadSceneColor(uint2 pixel) { return SampleSceneColor((pixel + 0.5) / _ScreenParams.xy); }
