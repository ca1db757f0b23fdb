void main() {
    float f; int i; bool b; vec2 v2; vec3 v3; vec4 v4; mat2 m2; mat3x2 m32; float a[3];
    i = f;                            //! cannot assign float to int; convert the \w+ with int
    vec3 c = v4;                      //! cannot initialise vec3 'c' with vec4; .* \.xyz
    v3 = 1.0;                         //! convert the \w+ with vec3
    v2 + v3;                          //! '\+' cannot be applied to vec2 and vec3
    m32 * v2;                         //! mat3x2 and vec2
    v3 *= m32;                        //! vec3 and mat3x2
    f *= v2;                          //! gives vec2, which cannot be assigned to float
    i += f;                           //! int and float; convert the \w+ with int
    f % 2.0;                          //! use mod
    f ^ 2;                            //! use pow
    v2 < v2;                          //! lessThan
    0.0 < f < 1.0;                    //! for a range
    b & b;                            //! write &&
    i << ivec2(1);                    //! int and ivec2
    !f;                               //! '!' cannot be applied to float
    b++;                              //! cannot be applied to bool
    b ? v2 : v3;                      //! different types: vec2 and vec3
    if (f = 1.0) {}                   //! to compare, write '=='
    a == float[2](f, f);              //! float\[3\] and float\[2\]
}
---
const int N = 2;
void main() {
    float f; vec2 v; mat2 m; float a[N + 1];
    v.z;                              //! vec2 has no component 'z'
    v.xg;                             //! mixes letters
    v.xyxyx;                          //! at most 4
    v.length;                         //! write length\(value\)
    m.x;                              //! mat2 has no field 'x'
    a.length;                         //! write .length\(\)
    a[N]; a[3];                       //! the index 3 is outside float\[3\]
    m[-1];                            //! the index -1
    a[f];                             //! an index must be an int
    f[0];                             //! cannot be indexed
    vec3(v);                          //! needs 3 components, but \(vec2\) has only 2
    vec2(v, f);                       //! too many arguments
    mat2(m, f);                       //! takes no other arguments
    vec2(a);                          //! cannot be made from float\[3\]
    vec2();                           //! needs arguments
    float[2](f);                      //! takes 2 arguments, but is given 1
    sampler2D(0);                     //! has no constructor
    vec4(m); vec3(v, v); mat3(m); float(v); mat2(v, 1, true);
}
---
uniform float u;
varying vec2 uv;
const float K = 1.0;
void set(out float x) {}
void f(const float p, sampler2D s) {
    p = 1.0;                          //! 'p' is const
    s = s;                            //! a sampler cannot be changed
    s == s;                           //! sampler2D and sampler2D
    true ? s : s;                     //! between samplers
}
void main() {
    vec2 v; int i;
    u = 1.0;                          //! 'u' is a uniform
    iTime++;                          //! 'iTime' is a uniform
    uv.x += 1.0;                      //! 'uv' is an input
    gl_FragCoord.x = 0.0;             //! is an input
    set(K);                           //! 'K' is const
    set(1.0);                         //! not a variable
    set(i);                           //! must be float, not int
    modf(1.0, K);                     //! 'K' is const
    v.xx = v;                         //! repeats a component
    v.xx.x = 1.0;                     //! repeats a component
    (true ? v : v) = v;               //! not a variable
    v.yx[i] = 1.0; set(v.y); (v) = v;
}
