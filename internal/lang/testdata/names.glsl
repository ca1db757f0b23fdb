#define SQUARE(x) ((x) * (x))
struct Light { vec3 colour; float power; };
float brightness;
void main() {
    Light light;
    brightnes = 1.0;                  //! 'brightnes' is not declared; did you mean 'brightness'
    brightnes += 2.0;
    light.color;                      //! 'Light' has no field 'color'; did you mean 'colour'
    smoothStep(0.0, 1.0, 0.5);        //! did you mean 'smoothstep'
    flaot f = 1.0;                    //! unknown type 'flaot'; did you mean 'float'
    f = sin(f) + f.x;
    itime;                            //! did you mean 'iTime'
    gl_fragCoord;                     //! did you mean 'gl_FragCoord'
    SQAURE(2.0);                      //! did you mean 'SQUARE'
    brightness = SQUARE;              //! 'SQUARE' is a macro
    lerp(0.0, 1.0, 0.5);              //! GLSL calls it 'mix'
    float3 v;                         //! GLSL calls it 'vec3'
    later();                          //! must be declared before it is used
    float step = 1.0;
    step(0.5, step);                  //! a variable, not a function; this declaration hides the built-in
    brightness = Light;               //! a type, not a variable
    int twice; float twice;           //! already declared in this scope; as a variable
    twice = 1.5;
    int gl_mine;                      //! reserved
}
void later() {}
---
struct S { int a; };
int f(int S) { return S; }
void main() {
    int a = 1, b = a;
    { int a = a; }
    S S = S(1);
    if (true) int c; else c;          //! 'c' is not declared
    for (int i = 0; bool go = i < 2; i++) {}
    i;                                //! 'i' is not declared
    do { int d; } while (d > 0);      //! 'd' is not declared
}
---
// The shader's macros do not reach the host, and its declarations hide the host's.
#define float int
#define vec2 oops
#define main oops
struct iResolution { int a; };
void iTime() {}
void mainImage(inout vec4 colour, const highp vec3[1] position) {}
#undef vec2
void mainImage(inout vec4 colour, const vec2 position) { colour.x = hosted(); }
---
#define mainImage(O, U) U /= iResolution.xy; O = vec4(U, 0, 1)
---
#define mainImage(O, U) O = vec4(U, oops, 1) //! 'oops' is not declared
---
#define mainImage(O, U) O = vec4(U, 0, 1 //! expected '\)'
---
#define mainImage(O) O.x = 1.0        //! takes 1 argument, but is given 2
---
#define ENTRY void mainImage(out vec4 O, vec2 U)
ENTRY { O = U.xyxy; }
---
void mainImage(out vec3 colour, vec2 p) {} //! 'mainImage' is called with \(vec4, vec2\)
---
void mainimage(out vec4 colour, vec2 p) {} //! no entry point.*did you mean 'mainImage'
---
float f() { return 1.0; }             //! must define main or mainImage
