// What a GLSLPROGRAM has of Unity and of old desktop GLSL. glsl.go gives the names that begin with gl_.
vec4 _ScreenParams = vec4(iResolution.xy, 1.0 + 1.0 / iResolution.xy);
vec4 _Time = vec4(iTime / 20.0, iTime, iTime * 2.0, iTime * 3.0);
vec4 _SinTime = sin(iTime * vec4(0.125, 0.25, 0.5, 1));
vec4 _CosTime = cos(iTime * vec4(0.125, 0.25, 0.5, 1));
vec4 unity_DeltaTime = vec2(iTimeDelta, 1.0 / iTimeDelta).xyxy;
vec3 _WorldSpaceCameraPos = wkCameraPosition;
vec4 _ProjectionParams = vec4(1, welkin_near, welkin_far, 1.0 / welkin_far);
vec4 _ZBufferParams = welkin_zBuffer;
mat4 unity_ObjectToWorld = welkin_objectToWorld(), _Object2World = welkin_objectToWorld();
mat4 unity_WorldToObject = welkin_worldToObject(), _World2Object = welkin_worldToObject();
mat4 unity_MatrixV = welkin_worldToView(), unity_MatrixVP = welkin_viewToClip() * welkin_worldToView();
mat4 unity_CameraToWorld = welkin_cameraToWorld(), unity_CameraInvProjection = welkin_clipToView();
mat4 _FrustumCornersRay = transpose(welkin_cornerRays());
uniform vec4 _WorldSpaceLightPos0 = vec4(0.3213938, 0.7660444, -0.5566704, 0);
uniform vec4 _LightColor0 = vec4(1, 0.9568627, 0.8392157, 1);
vec4 Tangent = vec4(1, 0, 0, -1);
vec2 welkin_corner;
vec4 welkin_position, welkin_frontColour, welkin_texCoord[8];
