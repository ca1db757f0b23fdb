uniform float wavelength = 20.0; // [2, 100]
uniform float height = 3.0; // [2, 12]
uniform float sunHeight = 0.085; // [0, 0.5]
const int count = 8; // [1, 64]
const float TAU = 6.2831853;
const float GRAVITY = 9.81;

vec3 waves(vec2 p) {
    float k = TAU / wavelength;
    vec3 sum = vec3(0.0);
    for (int i = 0; i < count; i++) {
        float angle = 1.1 + 1.3 * sin(2.4 * float(i));
        vec2 heading = vec2(cos(angle), sin(angle));
        float phase = k * dot(heading, p) - sqrt(GRAVITY * k) * iTime;
        phase += float(i * i);
        float steepness = 0.12;
        sum += steepness * vec3(sin(phase) / k, heading * cos(phase));
        k *= 1.4;
    }
    return sum;
}

vec3 sky(vec3 ray) {
    float away = distance(ray, normalize(vec3(0.25, sunHeight, 1.0)));
    float low = exp(-11.0 * abs(ray.y));
    vec3 colour = mix(vec3(0.02, 0.12, 0.3), vec3(1.3, 0.45, 0.12), low);
    colour += vec3(1.0, 0.4, 0.1) * 0.016 / (0.002 + away * away);
    colour += vec3(60, 30, 9) * (1.0 - smoothstep(0.015, 0.022, away));
    return colour;
}

vec3 view(vec3 ray) {
    if (ray.y > -0.0001) return sky(ray);
    float t = height / -ray.y;
    vec3 wave = waves(t * ray.xz);
    vec3 normal = normalize(vec3(-wave.y, 1.0, -wave.z));
    vec3 water = sky(reflect(ray, normal));
    return mix(sky(ray), water, exp(-0.0005 * t));
}

void mainImage(out vec4 fragColor, in vec2 fragCoord) {
    vec2 uv = (fragCoord - 0.5 * iResolution.xy) / iResolution.y;
    vec3 ray = normalize(vec3(uv, 1.0));
    vec3 colour = view(ray);
    colour = 1.0 - exp(-colour);
    fragColor = vec4(pow(colour, vec3(1.0 / 2.2)), 1.0);
}
