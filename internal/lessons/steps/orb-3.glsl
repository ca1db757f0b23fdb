uniform float lens = 1.4; // [0.3, 3]
uniform float radius = 1.0; // [0.3, 1.3]
const float FAR = 100.0;
const vec3 TO_SUN = normalize(vec3(-0.6, 0.7, -0.3));

vec3 sky(vec3 ray) {
    float up = smoothstep(-0.1, 0.4, ray.y);
    return mix(vec3(0.75, 0.8, 0.85), vec3(0.1, 0.25, 0.6), up);
}

vec2 hitSphere(vec3 eye, vec3 ray) {
    float along = dot(-eye, ray);
    float gap = length(eye + along * ray);
    if (along < 0.0 || gap > radius) return vec2(FAR);
    return along + vec2(-1, 1) * sqrt(radius * radius - gap * gap);
}

vec3 shell(vec3 normal) {
    float facing = max(dot(normal, TO_SUN), 0.0);
    return vec3(0.9, 0.42, 0.1) * (facing + 0.2 * sky(normal));
}

vec3 scene(vec3 eye, vec3 ray) {
    vec3 colour = sky(ray);
    vec2 hit = hitSphere(eye, ray);
    if (hit.x < FAR) {
        vec3 front = normalize(eye + hit.x * ray);
        colour = shell(front);
    }
    return colour;
}

void mainImage(out vec4 fragColor, in vec2 fragCoord) {
    vec2 uv = (fragCoord - 0.5 * iResolution.xy) / iResolution.y;
    vec3 ray = normalize(vec3(uv, lens));
    vec3 eye = vec3(0.0, 0.0, -4.5);
    vec3 colour = scene(eye, ray);
    fragColor = vec4(pow(colour, vec3(1.0 / 2.2)), 1.0);
}
