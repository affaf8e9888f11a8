// Package number is the arithmetic of a ground task. It is exact throughout, and
// quick where values are decimals of moderate size.
//
// An [Expression] is for reasoning about a task before the search. An [Arithmetic]
// keeps each value of a state in one [Word], and compiles expressions to [Form]s
// that read those.
//
// Everything here is total: dividing by zero gives zero. The grounder guards each
// division with a condition, so no plan depends on that.
package number

import (
	"cmp"
	"encoding/binary"
	"math/big"
	"slices"
)

// A Variable is a number that a state holds. Variables count from 0.
type Variable = uint32

// An Expression is a constant plus terms. It never changes, nor do its rationals.
type Expression struct {
	Constant *big.Rat
	// Terms has the variables first, in ascending order. No coefficient is zero.
	Terms []Term
}

// A Term is a multiple of a variable or, if Pair is set, of that.
type Term struct {
	Coefficient *big.Rat
	Variable    Variable
	Pair        *Pair
}

// A Pair is a product or a quotient that is not linear.
type Pair struct {
	Left, Right *Expression
	Divides     bool
	key         string
}

// Rationals that are often needed. They must not be changed.
var (
	Zero     = new(big.Rat)
	One      = big.NewRat(1, 1)
	MinusOne = big.NewRat(-1, 1)
)

// Of returns a constant.
func Of(constant *big.Rat) *Expression { return &Expression{Constant: constant} }

// Read returns the value of a variable.
func Read(v Variable) *Expression { return &Expression{Zero, []Term{{Coefficient: One, Variable: v}}} }

// IsConstant reports whether e reads no variable.
func (e *Expression) IsConstant() bool { return len(e.Terms) == 0 }

// IsLinear reports whether e has no pair.
func (e *Expression) IsLinear() bool { return e.IsConstant() || e.Terms[len(e.Terms)-1].Pair == nil }

// Varying returns e without its constant.
func (e *Expression) Varying() *Expression { return &Expression{Zero, e.Terms} }

// Coefficient returns the multiple of v that e holds, outside its pairs.
func (e *Expression) Coefficient(v Variable) *big.Rat {
	if i, found := slices.BinarySearchFunc(e.Terms, Term{Variable: v}, compareTerms); found {
		return e.Terms[i].Coefficient
	}
	return Zero
}

func compareTerms(a, b Term) int {
	switch {
	case a.Pair == nil && b.Pair == nil:
		return cmp.Compare(a.Variable, b.Variable)
	case a.Pair == nil:
		return -1
	case b.Pair == nil:
		return 1
	default:
		return cmp.Compare(a.Pair.key, b.Pair.key)
	}
}

// Add returns the sum of two rationals, which may be one of them.
func Add(a, b *big.Rat) *big.Rat {
	switch {
	case a.Sign() == 0:
		return b
	case b.Sign() == 0:
		return a
	default:
		return new(big.Rat).Add(a, b)
	}
}

// Mul returns the product of two rationals, which may be one of them.
func Mul(a, b *big.Rat) *big.Rat {
	switch {
	case a.Sign() == 0 || isOne(b):
		return a
	case b.Sign() == 0 || isOne(a):
		return b
	default:
		return new(big.Rat).Mul(a, b)
	}
}

func isOne(r *big.Rat) bool { return r.IsInt() && r.Sign() > 0 && r.Num().BitLen() == 1 }

// Sum adds expressions up.
func Sum(parts ...*Expression) *Expression {
	sum := &Expression{Constant: Zero}
	var terms []Term
	for _, part := range parts {
		sum.Constant, terms = Add(sum.Constant, part.Constant), append(terms, part.Terms...)
	}
	slices.SortFunc(terms, compareTerms)
	sum.Terms = terms[:0]
	for _, term := range terms {
		if last := len(sum.Terms) - 1; last >= 0 && compareTerms(sum.Terms[last], term) == 0 {
			sum.Terms[last].Coefficient = Add(sum.Terms[last].Coefficient, term.Coefficient)
		} else {
			sum.Terms = append(sum.Terms, term)
		}
	}
	sum.Terms = slices.DeleteFunc(sum.Terms, func(term Term) bool { return term.Coefficient.Sign() == 0 })
	return sum
}

// Minus returns e less other.
func (e *Expression) Minus(other *Expression) *Expression { return Sum(e, other.Scaled(MinusOne)) }

// Scaled returns a multiple of e.
func (e *Expression) Scaled(factor *big.Rat) *Expression {
	switch {
	case isOne(factor):
		return e
	case factor.Sign() == 0:
		return Of(Zero)
	}
	scaled := &Expression{Mul(e.Constant, factor), slices.Clone(e.Terms)}
	for i, term := range scaled.Terms {
		scaled.Terms[i].Coefficient = Mul(term.Coefficient, factor)
	}
	return scaled
}

// Times returns the product of e and other.
func (e *Expression) Times(other *Expression) *Expression {
	switch {
	case other.IsConstant():
		return e.Scaled(other.Constant)
	case e.IsConstant():
		return other.Scaled(e.Constant)
	default:
		return pairOf(e, other, false)
	}
}

// Over returns the quotient of e and other.
func (e *Expression) Over(other *Expression) *Expression {
	switch {
	case !other.IsConstant():
		return pairOf(e, other, true)
	case other.Constant.Sign() == 0:
		return other
	default:
		return e.Scaled(new(big.Rat).Inv(other.Constant))
	}
}

func pairOf(left, right *Expression, divides bool) *Expression {
	key := []byte{'*'}
	if divides {
		key[0] = '/'
	}
	pair := &Pair{left, right, divides, string(right.AppendKey(left.AppendKey(key)))}
	return &Expression{Zero, []Term{{Coefficient: One, Pair: pair}}}
}

// AppendKey appends bytes that two expressions share only if they are the same.
func (e *Expression) AppendKey(key []byte) []byte {
	key = binary.AppendUvarint(appendRat(key, e.Constant), uint64(len(e.Terms)))
	for _, term := range e.Terms {
		if key = appendRat(key, term.Coefficient); term.Pair != nil {
			key = append(key, term.Pair.key...)
		} else {
			key = binary.AppendUvarint(append(key, 'v'), uint64(term.Variable))
		}
	}
	return key
}

func appendRat(key []byte, r *big.Rat) []byte {
	key = append(key, byte(r.Sign()))
	for _, part := range []*big.Int{r.Num(), r.Denom()} {
		key = binary.AppendUvarint(key, uint64(len(part.Bits())))
		for _, word := range part.Bits() {
			key = binary.AppendUvarint(key, uint64(word))
		}
	}
	return key
}

// Substitute returns e with an expression in the place of each variable.
func (e *Expression) Substitute(value func(Variable) *Expression) *Expression {
	if e.IsConstant() {
		return e
	}
	parts := []*Expression{Of(e.Constant)}
	for _, term := range e.Terms {
		var part *Expression
		switch pair := term.Pair; {
		case pair == nil:
			part = value(term.Variable)
		case pair.Divides:
			part = pair.Left.Substitute(value).Over(pair.Right.Substitute(value))
		default:
			part = pair.Left.Substitute(value).Times(pair.Right.Substitute(value))
		}
		parts = append(parts, part.Scaled(term.Coefficient))
	}
	return Sum(parts...)
}

// Evaluate returns the value of e, given those of the variables.
func (e *Expression) Evaluate(value func(Variable) *big.Rat) *big.Rat {
	sum := e.Constant
	for _, term := range e.Terms {
		var part *big.Rat
		if term.Pair == nil {
			part = value(term.Variable)
		} else {
			part = term.Pair.Right.Evaluate(value)
			if term.Pair.Divides && part.Sign() != 0 {
				part = new(big.Rat).Inv(part)
			}
			part = Mul(part, term.Pair.Left.Evaluate(value))
		}
		sum = Add(sum, Mul(part, term.Coefficient))
	}
	return sum
}

// EachVariable calls visit for each place where e reads a variable.
func (e *Expression) EachVariable(visit func(Variable)) {
	for _, term := range e.Terms {
		if term.Pair == nil {
			visit(term.Variable)
		} else {
			term.Pair.Left.EachVariable(visit)
			term.Pair.Right.EachVariable(visit)
		}
	}
}

// Normal returns the multiple of e, which must not be constant, whose coefficients
// are whole, have no common divisor and start with a positive one; and whether the
// factor for that is negative. Comparisons with zero that say the same then look the same.
func (e *Expression) Normal() (_ *Expression, flipped bool) {
	divisor := e.Terms[0].Coefficient
	for _, term := range e.Terms[1:] {
		divisor = CommonDivisor(divisor, term.Coefficient)
	}
	if isOne(divisor) {
		return e, false
	}
	return e.Scaled(new(big.Rat).Inv(divisor)), divisor.Sign() < 0
}

// CommonDivisor returns the largest part of a, which must not be zero, of which both
// a and b are whole multiples. It has the sign of a.
func CommonDivisor(a, b *big.Rat) *big.Rat {
	ratio := new(big.Rat).Quo(b, a)
	if ratio.IsInt() {
		return a
	}
	return ratio.Quo(a, new(big.Rat).SetInt(ratio.Denom()))
}
