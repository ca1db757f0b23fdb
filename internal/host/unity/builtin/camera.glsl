// The camera, and the quad, which stands 1 in front of it and just fills its view. The world is Unity's: x is to
// the right, y is up and z is ahead. With these defaults the quad has side 1, and is at the origin.
uniform vec3 wkCameraPosition = vec3(0, 0, -1);
uniform vec3 wkCameraDirection = vec3(0, 0, 1);
uniform float wkCameraFov = 53.130104;
uniform float wkCameraAspect = 1.0;

const float welkin_near = 0.3, welkin_far = 1000.0;
const vec2 welkin_depth = vec2(welkin_far + welkin_near, 2.0 * welkin_far * welkin_near) / (welkin_near - welkin_far);
const vec4 welkin_zBuffer = vec2(1.0 - welkin_far / welkin_near, welkin_far / welkin_near).xyxy / vec2(1, welkin_far).xxyy;

// From the quad's own space to the screen, which is the same wherever the camera is.
const mat4 welkin_objectToClip = mat4(2, 0, 0, 0,  0, 2, 0, 0,  0, 0, -welkin_depth.x, 1,  0, 0, welkin_depth.y - welkin_depth.x, 1);

// Half of the view's width and height, at a distance of 1.
vec2 welkin_halfView() {
    float aspect = wkCameraAspect > 0.0 ? wkCameraAspect : iResolution.x / iResolution.y;
    return vec2(aspect, 1) * tan(radians(wkCameraFov / 2.0));
}

// The camera's right, up and forward, and its place. It does not roll.
mat4 welkin_cameraToWorld() {
    vec3 forward = wkCameraDirection == vec3(0) ? vec3(0, 0, 1) : normalize(wkCameraDirection);
    vec3 right = forward.xz == vec2(0) ? vec3(1, 0, 0) : normalize(vec3(forward.z, 0, 0.0 - forward.x));
    return mat4(right, 0, cross(forward, right), 0, forward, 0, wkCameraPosition, 1);
}

mat4 welkin_worldToCamera() {
    mat3 turn = transpose(mat3(welkin_cameraToWorld()));
    return mat4(turn[0], 0, turn[1], 0, turn[2], 0, 0.0 - turn * wkCameraPosition, 1);
}

// View space is the camera's own, except that it looks along -z.
const mat4 welkin_flip = mat4(1, 0, 0, 0,  0, 1, 0, 0,  0, 0, -1, 0,  0, 0, 0, 1);
mat4 welkin_worldToView() { return welkin_flip * welkin_worldToCamera(); }
mat4 welkin_viewToWorld() { return welkin_cameraToWorld() * welkin_flip; }

mat4 welkin_viewToClip() {
    vec2 zoom = 1.0 / welkin_halfView();
    return mat4(zoom.x, 0, 0, 0,  0, zoom.y, 0, 0,  0, 0, welkin_depth.x, -1,  0, 0, welkin_depth.y, 0);
}

mat4 welkin_clipToView() {
    vec2 reach = welkin_halfView();
    return mat4(reach.x, 0, 0, 0,  0, reach.y, 0, 0,  0, 0, 0, 1.0 / welkin_depth.y,  0, 0, -1, welkin_depth.x / welkin_depth.y);
}

mat4 welkin_objectToView() {
    vec2 size = 2.0 * welkin_halfView();
    return mat4(size.x, 0, 0, 0,  0, size.y, 0, 0,  0, 0, -1, 0,  0, 0, -1, 1);
}

mat4 welkin_viewToObject() {
    vec2 zoom = 0.5 / welkin_halfView();
    return mat4(zoom.x, 0, 0, 0,  0, zoom.y, 0, 0,  0, 0, -1, 0,  0, 0, -1, 1);
}

mat4 welkin_objectToWorld() { return welkin_viewToWorld() * welkin_objectToView(); }
mat4 welkin_worldToObject() { return welkin_viewToObject() * welkin_worldToView(); }

// The rays to the bottom left, bottom right, top right and top left, each 1 long along the view.
mat4 welkin_cornerRays() {
    vec2 reach = welkin_halfView();
    return welkin_cameraToWorld() * mat4(-reach, 1, 0,  reach.x, -reach.y, 1, 0,  reach, 1, 0,  -reach.x, reach.y, 1, 0);
}

// The same in view space, from the top left and clockwise.
mat4 welkin_viewCornerRays() {
    vec2 reach = welkin_halfView();
    return mat4(-reach.x, reach.y, -1, 0,  reach, -1, 0,  reach.x, -reach.y, -1, 0,  -reach, -1, 0);
}
