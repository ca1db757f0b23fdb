uniform float lens = 1.4; // [0.3, 3]
uniform float radius = 1.0; // [0.3, 1.3]
uniform float ribs = 0.7; // [0.1, 1.4]
uniform float fold = 0.7; // [0.4, 1]
uniform float dust = 0.055; // [0, 0.3]
const float FAR = 100.0;
const vec3 LAMP = vec3(0.5, 4.0, 10.0);
const vec3 TO_SUN = normalize(vec3(-0.6, 0.7, -0.3));

vec3 sky(vec3 ray) {
    float up = smoothstep(-0.1, 0.4, ray.y);
    return mix(vec3(0.001, 0.001, 0.006), vec3(0.008, 0.008, 0.04), up);
}

vec2 hitSphere(vec3 eye, vec3 ray) {
    float along = dot(-eye, ray);
    float gap = length(eye + along * ray);
    if (along < 0.0 || gap > radius) return vec2(FAR);
    return along + vec2(-1, 1) * sqrt(radius * radius - gap * gap);
}

float hole(vec3 p) {
    vec3 direction = normalize(p);
    float c = cos(0.15 * iTime), s = sin(0.15 * iTime);
    direction.xz *= mat2(c, s, -s, c);
    float pattern = dot(sin(6.0 * direction), cos(6.0 * direction.yzx));
    return smoothstep(ribs, ribs + 0.06, abs(pattern));
}

vec3 shell(vec3 normal) {
    float facing = max(dot(normal, TO_SUN), 0.0);
    return vec3(0.9, 0.42, 0.1) * (0.04 * facing + 0.2 * sky(normal));
}

vec3 ground(vec3 p) {
    float facing = -normalize(p).y;
    vec3 light = LAMP * hole(p) * facing / dot(p, p);
    return vec3(0.3) * (light + 0.3 * sky(vec3(0, 1, 0)));
}

float fractal(vec3 p) {
    float nearest = 1.0;
    for (int i = 0; i < 4; i++) {
        p = abs(p) / max(dot(p, p), 0.001) - fold;
        nearest = min(nearest, length(p.xy));
    }
    return exp(-22.0 * nearest);
}

vec3 core(vec3 from, vec3 to) {
    float sum = 0.0;
    for (float i = 0.5; i < 40.0; i++) {
        vec3 p = mix(from, to, i / 40.0);
        sum += fractal(p) * exp(-5.0 * dot(p, p));
    }
    float heat = sum * distance(from, to);
    return heat * mix(vec3(0.1, 0.4, 2.4), vec3(0.7, 2.0, 2.2), min(heat, 1.0));
}

vec3 shafts(vec3 eye, vec3 ray, float end) {
    float along = dot(-eye, ray);
    vec3 closest = eye + along * ray;
    float gap = max(length(closest), 0.001);
    float first = atan(-along, gap), last = atan(end - along, gap);
    float lit = 0.0;
    for (float i = 0.5; i < 48.0; i++) {
        float angle = mix(first, last, i / 48.0);
        vec3 p = closest + gap * tan(angle) * ray;
        lit += hole(p) * exp(-1.1 * length(p)) / 48.0;
    }
    return dust * LAMP * lit * (last - first) / gap;
}

vec3 scene(vec3 eye, vec3 ray) {
    vec3 colour = sky(ray);
    float end = ray.y < 0.0 ? min((eye.y + 1.3) / -ray.y, FAR) : FAR;
    colour = mix(colour, ground(eye + end * ray), exp(-0.08 * end));
    vec2 hit = hitSphere(eye, ray);
    if (hit.x < FAR) {
        vec3 front = normalize(eye + hit.x * ray);
        vec3 back = normalize(eye + hit.y * ray);
        colour = mix(0.008 * LAMP, colour, hole(back));
        colour += core(front, back);
        colour = mix(shell(front), colour, hole(front));
    }
    colour += shafts(eye, ray, min(hit.x, end));
    return colour;
}

void mainImage(out vec4 fragColor, in vec2 fragCoord) {
    vec2 uv = (fragCoord - 0.5 * iResolution.xy) / iResolution.y;
    vec3 ray = normalize(vec3(uv, lens));
    ray.yz *= mat2(0.96, -0.28, 0.28, 0.96);
    vec3 eye = vec3(0.0, 1.0, -4.5);
    vec3 colour = scene(eye, ray);
    colour = 1.0 - exp(-colour);
    fragColor = vec4(pow(colour, vec3(1.0 / 2.2)), 1.0);
}
