#define PI 3.14159
#define TAU PI * 2.0
#define SIZE iResolution.x + 1.0
#define HALVED p * 0.5
#define SQUARE(x) x * x
#define SAFE(x) ((x) * (x))
#define FROM_ONE(x) (1.0 - x)
#define NEXT(x) (x + 1.0)
#define THROUGH(x) NEXT(x) * 2.0
#define PER_TURN(x) ((x) / TAU)
#define PLUS_ONE + 1.0
void main() {
    vec2 p = gl_FragCoord.xy;
    float t = iTime;
    t = t / TAU; // WARN the '/' beside 'TAU'
    t = t * TAU + TAU / t - TAU;
    t = t / (TAU);
    t = -TAU;
    t = SIZE * 2.0; // WARN the '*' beside 'SIZE'
    t = 1.0 - SIZE; // WARN the '-' beside 'SIZE'
    t = -SIZE; // WARN the '-' beside 'SIZE'
    t = t + SIZE - t;
    p = HALVED;
    t = SQUARE(t + 1.0); // WARN the '*' in 'SQUARE'
    t = SQUARE(t) + SQUARE(t * 2.0) + SQUARE((t + 1.0));
    t = SAFE(t + 1.0) / SAFE(SIZE);
    t = FROM_ONE(t - 0.5); // WARN the '-' in 'FROM_ONE'
    t = FROM_ONE(t * 0.5) + NEXT(t - 0.5) + THROUGH(t * t);
    t = PER_TURN(t); // WARN the '/' beside 'TAU'
    t = t * 2.0 PLUS_ONE;
}
