// Each error is reported once, and the parser goes on.
void main() {
    float a = 1.0 + ;                 //! expected an expression, found ';'
    float b = (a * 2.0;               //! expected '\)', found ';'; to match this '\('
    for (int i = 0 i < 3; i++) { a++; } //! expected ';', found 'i'
    for (int i = ; i < 3; i++) a++;   //! expected an expression
    if (a > ) { b++; } else { b--; }  //! expected an expression
    a = (float) 1;                    //! no casts; write float\(x\)
    a = 2(b + 1.0);                   //! expected an operator
    vec2 c(1.0, 2.0);                 //! write c = vec2\(...\)
    float in = 1.0;                   //! 'in' is a keyword
    a++;
    else a++;                         //! follows no 'if'
    a = 1.0； a++;                       //! full-width character; write ';'
    a = "one";                        //! no strings
    a = b @ a;                        //! the character '@'
    retrun abs(a);                    //! did you mean 'return'
    float grid[2][2];                 //! no arrays of arrays
}
float f(float x { return x; }         //! expected '\)'
void fine() {}
g() {}                                //! expected a type and a name
---
// A missing semicolon or a bad number does not keep the checker from its work.
struct S { float a; }                 //! expected ';' after '}'
void main() {
    float a = 1.0                     //! expected ';' after '1.0'
    int b = 09;                       //! octal
    int c = 4294967296;               //! does not fit in 32 bits
    a = 1e + 2.0;                     //! '1e' is not a number
    a = d;                            //! 'd' is not declared
}
---
float f() {
    if (true) {
    return 1.0;
}
void main() {}                        //! cannot be declared inside another; is the '}'
---
void main() {
    float a;
    }
    a = 1.0;                          //! must be inside a function
    float b = a;
}
---
void main() {}
}                                     //! closes nothing
---
void main() {
    float a;                          //! expected '}', but the file ends here
---
void main() {} /* and then            //! never closed
