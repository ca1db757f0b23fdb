float one(float x) { return x; }
void two(int a, float b) {}
void two(float a, int b) {}
float one(float y) { return y; }      //! already defined
int one(float x);                     //! returns int here, but float before
float one(out float x);               //! other qualifiers
float none() { return; }              //! must return a value
void some() { return 1; }             //! cannot return a value
vec2 wrong() { return vec3(0); }      //! 'wrong' returns vec2, not vec3
void open(float a[]) {}               //! needs a size
void twins(int a, int a) {}           //! already declared
sampler2D pick() { return iChannel0; } //! cannot return a sampler
void main() {
    one();                            //! takes 1 argument, but is given 0; there is one\(float\)
    one(vec2(0));                     //! argument 1 of 'one' must be float, not vec2
    two(1, 1);                        //! could mean two\(int, float\) or two\(float, int\)
    pow(vec3(1), 2.0);                //! no overload of 'pow' takes \(vec3, float\); there is pow\(vec3, vec3\).*convert the \w+ with vec3
    texture(iChannel0, vec3(0));      //! there is texture\(sampler2D, vec2\)
    textureOffset(iChannel0, vec2(0), ivec2(iTime)); //! a texel offset must be a constant
    break;                            //! inside a loop or a switch
    case 1: ;                         //! directly inside a switch
}
---
void a(), b();                        //! expected '{' or ';'
---
void b();
void a() { b(); }                     //! 'b' calls itself through 'a'
void b() { a(); }
void main() {}
---
void main() { main(); }               //! 'main' calls itself, but GLSL has no recursion
---
void unused();
void missing();
void main() { missing(); }            //! never defined
---
int main() { return 0; }              //! void main\(\)
---
float forgetful() {}                  //! warning: .* no return statement
void main() {}
---
void main() {
    int i;
    switch (1.0) {}                   //! needs an int or a uint
    switch (i) {
        i++;                          //! after a label
    case 1: case 2: continue;         //! inside a loop
    case 1 + 1: break;                //! the same label twice
    case i: break;                    //! must be a constant expression; 'i' is not a constant
    default: if (true) { case 3: ; }  //! directly inside
    default: break;                   //! the same label twice
    }
}
