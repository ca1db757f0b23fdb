/*{
    "ISFVSN": "2",
    "INPUTS": [{"NAME": "gain", "TYPE": "float", "DEFAULT": 0.75}],
    "PASSES": [{"TARGET": "trail", "PERSISTENT": true, "FLOAT": true, "WIDTH": "$WIDTH / 4", "HEIGHT": 3}, {}]
}*/
in vec2 shifted;

void main() {
    vec4 before = IMG_NORM_PIXEL(trail, shifted);
    gl_FragColor = PASSINDEX == 0 ? mix(before, vec4(shifted, TIME, 1.0), 0.5) : gain * before;
}
