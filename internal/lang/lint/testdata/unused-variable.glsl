float moved(inout float x) { return x += 1.0; }
void main() {
    float t = iTime + 1.0;
    vec3 lamp = vec3(sin(t), 0.0, t); // WARN 'lamp'
    float spare = 0.5, alias = iResolution.x, later;
    float forItsEffect = moved(t);
}
