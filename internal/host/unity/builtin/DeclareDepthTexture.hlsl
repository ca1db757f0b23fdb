// welkin's own stand-in for the universal pipeline's file of that name.
#pragma once
Texture2D _CameraDepthTexture;
SamplerState sampler_CameraDepthTexture;
float SampleSceneDepth(float2 uv) { return tex2D(_CameraDepthTexture, uv).r; }
float LoadSceneDepth(uint2 pixel) { return SampleSceneDepth((pixel + 0.5) / _ScreenParams.xy); }
