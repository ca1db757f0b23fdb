// Package types describes the types of the shading language.
//
// A value of any type is a flat run of scalars: a matrix by columns, an array by elements, a struct
// by fields. A sampler counts as one scalar.
package types

import (
	"fmt"
	"iter"
	"math"
	"strconv"
)

// Kind is the family of a type. Scalars, vectors and matrices have the kind of their components.
type Kind uint8

const (
	KindInvalid Kind = iota
	KindVoid
	KindBool
	KindInt
	KindUint
	KindFloat
	KindSampler
	KindStruct
	KindArray
)

// Shape is the geometry of the texture behind a sampler.
type Shape uint8

const (
	Shape2D Shape = iota
	Shape3D
	ShapeCube
	Shape2DArray
)

// A Type is immutable. Arrays are compared with Identical; all other types by pointer.
type Type struct {
	Kind Kind
	Name string // as GLSL spells it
	Size int    // scalars in a value; it saturates rather than overflows

	Cols, Rows int // a scalar is 1x1, and a vector has one column

	Elem *Type // of an array; of a sampler, the scalar that it yields
	Len  int   // of an array

	Fields []Field // of a struct

	Shape  Shape // of a sampler
	Shadow bool

	inside kindSet // of the elements and fields, at any depth
}

// A kindSet has a bit for each Kind.
type kindSet uint16

func (t *Type) kinds() kindSet { return 1<<t.Kind | t.inside }

// A Field is a member of a struct.
type Field struct {
	Name   string
	Type   *Type
	Offset int // in scalars
}

var (
	// Invalid is the type of an expression whose error has been reported.
	Invalid = &Type{Name: "<invalid>"}
	Void    = &Type{Kind: KindVoid, Name: "void"}
	Bool    = Vector(KindBool, 1)
	Int     = Vector(KindInt, 1)
	Uint    = Vector(KindUint, 1)
	Float   = Vector(KindFloat, 1)
)

var numeric = func() (table [KindFloat + 1][5][5]*Type) {
	scalars := [...]string{KindBool: "bool", KindInt: "int", KindUint: "uint", KindFloat: "float"}
	prefixes := [...]string{KindBool: "b", KindInt: "i", KindUint: "u", KindFloat: ""}
	for kind := KindBool; kind <= KindFloat; kind++ {
		for cols := 1; cols <= 4; cols++ {
			for rows := 1; rows <= 4; rows++ {
				name := fmt.Sprintf("%smat%dx%d", prefixes[kind], cols, rows)
				switch {
				case cols*rows == 1:
					name = scalars[kind]
				case cols == 1:
					name = fmt.Sprintf("%svec%d", prefixes[kind], rows)
				case cols == rows:
					name = fmt.Sprintf("%smat%d", prefixes[kind], cols)
				}
				table[kind][cols][rows] = &Type{Kind: kind, Name: name, Size: cols * rows, Cols: cols, Rows: rows}
			}
		}
	}
	return table
}()

// Vector returns the vector of n components, or the scalar if n is 1.
func Vector(kind Kind, n int) *Type { return numeric[kind][1][n] }

// Matrix returns the float matrix of that shape.
func Matrix(cols, rows int) *Type { return numeric[KindFloat][cols][rows] }

const maxSize = math.MaxInt32

// Array returns the type of n elements.
func Array(elem *Type, n int) *Type {
	size := int(min(int64(elem.Size)*int64(n), maxSize))
	return &Type{Kind: KindArray, Name: fmt.Sprintf("%s[%d]", elem.Name, n), Size: size, Elem: elem, Len: n, inside: elem.kinds()}
}

// Struct returns a new struct type, and fills in the fields' offsets.
func Struct(name string, fields []Field) *Type {
	t := &Type{Kind: KindStruct, Name: name, Fields: fields}
	for i, field := range fields {
		fields[i].Offset = t.Size
		t.Size = int(min(int64(t.Size)+int64(field.Type.Size), maxSize))
		t.inside |= field.Type.kinds()
	}
	return t
}

// Identical reports whether a and b are the same type.
func Identical(a, b *Type) bool {
	return a == b || a.Kind == KindArray && b.Kind == KindArray && a.Len == b.Len && Identical(a.Elem, b.Elem)
}

func (t *Type) String() string { return t.Name }

func (t *Type) IsScalar() bool { return t.Cols == 1 && t.Rows == 1 }
func (t *Type) IsVector() bool { return t.Cols == 1 && t.Rows > 1 }
func (t *Type) IsMatrix() bool { return t.Cols > 1 }

// IsInteger reports whether t is an int or a uint, or a vector of either.
func (t *Type) IsInteger() bool { return t.Kind == KindInt || t.Kind == KindUint }

// Holds reports whether t is of some kind, or has an element or a field that does.
func (t *Type) Holds(kind Kind) bool { return t.kinds()&(1<<kind) != 0 }

// IsOpaque reports whether t is or holds a sampler.
func (t *Type) IsOpaque() bool { return t.Holds(KindSampler) }

// Element returns the type of an array's elements, or any other type as it is.
func (t *Type) Element() *Type {
	if t.Kind == KindArray {
		return t.Elem
	}
	return t
}

// Indexed returns the type of t[i] and how many there are, for an array, a matrix or a vector.
func (t *Type) Indexed() (elem *Type, count int) {
	switch {
	case t.Kind == KindArray:
		return t.Elem, t.Len
	case t.IsMatrix():
		return Vector(t.Kind, t.Rows), t.Cols
	}
	return Vector(t.Kind, 1), t.Rows
}

// Parts returns how many fields, elements, columns or components there are.
func (t *Type) Parts() int {
	if t.Kind == KindStruct {
		return len(t.Fields)
	}
	_, count := t.Indexed()
	return count
}

// Part returns the type of the i'th field, element, column or component.
func (t *Type) Part(i int) *Type {
	if t.Kind == KindStruct {
		return t.Fields[i].Type
	}
	part, _ := t.Indexed()
	return part
}

// Scalars yields, for each scalar of a value in order, the scalar, vector or matrix type that it is part of.
func (t *Type) Scalars() iter.Seq[*Type] { return func(yield func(*Type) bool) { t.scalars(yield) } }

func (t *Type) scalars(yield func(*Type) bool) (more bool) {
	more = true
	switch t.Kind {
	case KindArray:
		for range t.Len {
			more = more && t.Elem.scalars(yield)
		}
	case KindStruct:
		for _, field := range t.Fields {
			more = more && field.Type.scalars(yield)
		}
	default:
		for range t.Size {
			more = more && yield(t)
		}
	}
	return more
}

// Numbers returns the values that the words of a t stand for. A float becomes the shortest decimal that reads back
// as the same float, so 0.1 stays 0.1.
func (t *Type) Numbers(words []uint32) (numbers []float64) {
	for part := range t.Scalars() {
		word := words[len(numbers)]
		x := float64(word)
		switch part.Kind {
		case KindFloat:
			x, _ = strconv.ParseFloat(strconv.FormatFloat(float64(math.Float32frombits(word)), 'g', -1, 32), 64)
		case KindInt:
			x = float64(int32(word))
		}
		numbers = append(numbers, x)
	}
	return numbers
}
