// Assertions for `welkin test`, in GLSL or in Cg. Anywhere else they do nothing, and cost nothing.
#ifndef WK_TEST_GLSL
#define WK_TEST_GLSL

// Fails the test unless the condition is true. If it compares two values, the failure shows both.
void wkAssert(bool condition) {}

// Fails the test unless each component of `got` is within `tolerance` of that of `want`. A NaN is near nothing.
void wkAssertNear(float got, float want, float tolerance) {}
#ifdef UNITY_VERSION
void wkAssertNear(float2 got, float2 want, float tolerance) {}
void wkAssertNear(float3 got, float3 want, float tolerance) {}
void wkAssertNear(float4 got, float4 want, float tolerance) {}
#else
void wkAssertNear(vec2 got, vec2 want, float tolerance) {}
void wkAssertNear(vec3 got, vec3 want, float tolerance) {}
void wkAssertNear(vec4 got, vec4 want, float tolerance) {}
#endif

#endif
