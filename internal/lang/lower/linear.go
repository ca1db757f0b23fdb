package lower

import "github.com/welkin-gfx/welkin/internal/lang/types"

// dot leaves out the terms that the source multiplies by a constant zero, as GPU compilers do.
func (l *lowerer) dot(x, y []value) value {
	var sum value
	for i := range x {
		switch {
		case x[i].IsConst(0) || y[i].IsConst(0):
		case sum == nil:
			sum = l.FMul(x[i], y[i])
		default:
			sum = l.FMA(x[i], y[i], sum)
		}
	}
	if sum == nil {
		return l.Float(0)
	}
	return sum
}

func (l *lowerer) length(x []value) value {
	if len(x) == 1 {
		return l.Abs(x[0])
	}
	return l.Sqrt(l.dot(x, x))
}

func (l *lowerer) scale(x []value, by value) []value {
	return each(len(x), func(v ...value) value { return l.FMul(v[0], by) }, x)
}

func (l *lowerer) cross(x, y []value) []value {
	term := func(i, k int) value { return l.FMS(x[i], y[k], l.FMul(x[k], y[i])) }
	return []value{term(1, 2), term(2, 0), term(0, 1)}
}

func (l *lowerer) reflect(incident, normal []value) []value {
	twice := l.FMul(l.dot(normal, incident), l.Float(2))
	return each(len(normal), func(v ...value) value { return l.FNMA(twice, v[1], v[0]) }, incident, normal)
}

func (l *lowerer) refract(incident, normal []value, eta value) []value {
	one, cosine := l.Float(1), l.dot(normal, incident)
	k := l.FNMA(l.FMul(eta, eta), l.FNMA(cosine, cosine, one), one)
	along, reflected := l.FMA(eta, cosine, l.Sqrt(k)), l.FLt(k, l.Float(0))
	return each(len(normal), func(v ...value) value {
		return l.Select(reflected, l.Float(0), l.FNMA(along, v[1], l.FMul(eta, v[0])))
	}, incident, normal)
}

func transpose(m []value, rows int) []value {
	transposed := make([]value, 0, len(m))
	for row := range rows {
		for i := row; i < len(m); i += rows {
			transposed = append(transposed, m[i])
		}
	}
	return transposed
}

// linearProduct takes a vector on the left as a row, and on the right as a column.
func (l *lowerer) linearProduct(x, y term) []value {
	rows, inner := x.scalars, y.typ.Rows
	if x.typ.IsMatrix() {
		rows = transpose(rows, x.typ.Rows)
	}
	var product []value
	for col := 0; col < len(y.scalars); col += inner {
		for row := 0; row < len(rows); row += inner {
			product = append(product, l.dot(rows[row:row+inner], y.scalars[col:col+inner]))
		}
	}
	return product
}

// cofactor is the signed determinant of the n by n matrix without one column and one row.
func (l *lowerer) cofactor(m []value, n, col, row int) value {
	var minor []value
	for i, element := range m {
		if i/n != col && i%n != row {
			minor = append(minor, element)
		}
	}
	determinant := l.determinant(minor, n-1)
	if (col+row)%2 == 1 {
		return l.Neg(determinant)
	}
	return determinant
}

func (l *lowerer) determinant(m []value, n int) value {
	if n == 1 {
		return m[0]
	}
	cofactors := make([]value, n)
	for row := range n {
		cofactors[row] = l.cofactor(m, n, 0, row)
	}
	return l.dot(m[:n], cofactors)
}

func (l *lowerer) inverse(m []value, t *types.Type) []value {
	n := t.Rows
	adjugate := make([]value, len(m))
	for i := range adjugate {
		adjugate[i] = l.cofactor(m, n, i%n, i/n)
	}
	return l.scale(adjugate, l.FDiv(l.Float(1), l.determinant(m, n)))
}
