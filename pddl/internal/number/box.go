package number

import (
	"math"
	"math/big"
)

// A Side is a variable or its negation: twice the variable, plus 1 if negated.
type Side = uint32

// Up returns the side that is the variable itself.
func Up(v Variable) Side { return 2 * v }

// Down returns the side that is the variable's negation.
func Down(v Variable) Side { return 2*v + 1 }

// A Box holds, by side, grains that the side does not exceed. So it gives each
// variable an interval. All arithmetic on boxes rounds up, and only where it must:
// a bound that is true stays true, and a whole one stays whole.
type Box []float64

var infinity = math.Inf(1)

// tiny is the size below which a rounding error may itself be rounded to nothing.
const tiny = 0x1p-900

// Enclose makes a box as tight as can be around some words.
func (a *Arithmetic) Enclose(box Box, words []Word) {
	for v, w := range words {
		if isShort(w) {
			box[2*v], box[2*v+1] = float64(int64(w)), -float64(int64(w))
		} else {
			box[2*v], box[2*v+1] = a.Above(a.Rat(w)), a.Above(new(big.Rat).Neg(a.Rat(w)))
		}
	}
}

// Above returns grains that a value does not exceed.
func (a *Arithmetic) Above(value *big.Rat) float64 {
	grains, exact := Mul(value, a.grains).Float64()
	if value.Sign() == 0 || exact && math.Abs(grains) >= tiny {
		return grains
	}
	return up(grains)
}

func up(x float64) float64 { return math.Nextafter(x, infinity) }

// AddUp returns a number that is not below x + y. Neither may be -Inf.
func AddUp(x, y float64) float64 {
	sum := x + y
	if sum-x != y || sum-y != x { // one of the two differences is always exact
		return up(sum)
	}
	return sum
}

// MulUp returns a number that is not below x * y. Zero times infinity is zero.
func MulUp(x, y float64) float64 {
	if x == 0 || y == 0 {
		return 0
	}
	product := float64(x * y)
	if math.FMA(x, y, -product) > 0 || math.Abs(product) < tiny || product == -infinity {
		return up(product)
	}
	return product
}

// DivUp returns a number that is not below x / y, for a positive y.
func DivUp(x, y float64) float64 {
	switch {
	case y == 1 || x == 0 || x == infinity:
		return x
	case y == infinity:
		return 0
	}
	quotient := x / y
	if math.FMA(quotient, y, -x) < 0 || min(math.Abs(x), math.Abs(quotient)) < tiny || quotient == -infinity {
		return up(quotient)
	}
	return quotient
}

// Most returns grains that f, or else its negation, does not exceed within a box.
func (f *Form) Most(box Box, negated bool) float64 {
	if f.limit == 0 {
		return infinity
	}
	sum := float64(f.constant)
	if negated {
		sum = -sum
	}
	for i := range f.terms {
		term := &f.terms[i]
		var operand float64
		switch falls := (term.coefficient < 0) != negated; {
		case term.pair != nil:
			operand = term.pair.most(box, falls)
		case falls:
			operand = box[Down(term.variable)]
		default:
			operand = box[Up(term.variable)]
		}
		if weight := size(term.coefficient); weight != 1 {
			operand = MulUp(operand, float64(weight))
		}
		sum = AddUp(sum, operand)
	}
	return DivUp(sum, float64(f.divisor))
}

func (p *formPair) most(box Box, negated bool) float64 {
	leftHigh, leftLow := p.left.Most(box, negated), -p.left.Most(box, !negated)
	high, low := p.right.Most(box, false), -p.right.Most(box, true)
	grains := float64(p.left.arithmetic.Grains)
	switch {
	case p.isSquare && negated:
		nearest := max(low, -high, 0) // to zero
		return DivUp(MulUp(-nearest, nearest), grains)
	case !p.divides:
		return DivUp(max(MulUp(leftHigh, high), MulUp(leftHigh, low), MulUp(leftLow, high), MulUp(leftLow, low)), grains)
	case low > 0:
		return MulUp(max(DivUp(leftHigh, low), DivUp(leftHigh, high)), grains)
	case high < 0:
		return MulUp(max(DivUp(-leftLow, -high), DivUp(-leftLow, -low)), grains)
	case low == 0 && leftHigh <= 0, high == 0 && leftLow >= 0: // the size has no limit, but the sign is known
		return 0
	default:
		return infinity
	}
}
