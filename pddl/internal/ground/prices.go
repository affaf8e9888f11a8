package ground

import (
	"math/big"

	"github.com/fathom/fathom/internal/budget"
	"github.com/fathom/fathom/pddl/internal/join"
	"github.com/fathom/fathom/pddl/internal/model"
	"github.com/fathom/fathom/pddl/internal/task"
)

// prices works out action costs exactly. Until settle has found a unit in which
// all are whole, a cost in the task is an index of amounts.
type prices struct {
	priced    bool
	arguments []*join.Relation // by function
	values    [][]*model.Value // by function and tuple

	amounts []*big.Rat // 0 and 1 stand for themselves
	indexOf map[amountKey]int64
	sums    map[[2]int64]int64
	fault   error
	memory  *budget.Budget
}

// An amountKey is an amount's value or, if that is too long, its address.
type amountKey struct {
	numerator, denominator int64
	long                   *big.Rat
}

func keyOf(amount *big.Rat) amountKey {
	if !amount.Num().IsInt64() || !amount.Denom().IsInt64() {
		return amountKey{long: amount}
	}
	return amountKey{numerator: amount.Num().Int64(), denominator: amount.Denom().Int64()}
}

// amountBytes is about what an entry of amounts or of sums needs, without its digits.
const amountBytes = 192

func newPrices(m *model.Task, b *budget.Budget) prices {
	p := prices{
		priced: m.Priced, memory: b, values: make([][]*model.Value, len(m.Functions)),
		amounts: []*big.Rat{new(big.Rat), big.NewRat(1, 1)}, indexOf: map[amountKey]int64{}, sums: map[[2]int64]int64{},
	}
	for _, function := range m.Functions {
		p.arguments = append(p.arguments, join.NewRelation(function.Arity, b))
	}
	for i, value := range m.Values {
		p.arguments[value.Function].Insert(firstVariables(len(value.Objects)), value.Objects)
		p.values[value.Function] = append(p.values[value.Function], &m.Values[i])
	}
	return p
}

// basePrice is the cost of an action before its effects.
func (p *prices) basePrice() int64 {
	if p.priced {
		return 0
	}
	return 1
}

// priceOf returns the sum of some costs, and whether they are all defined.
func (p *prices) priceOf(costs []model.Expression, binding []model.Object) (price int64, defined bool) {
	for i := range costs {
		amount := p.evaluate(&costs[i], binding)
		switch {
		case amount == nil:
			return 0, false
		case !p.priced || amount.Sign() == 0:
		case amount.Sign() > 0:
			price = p.sum(price, p.index(amount))
		case p.fault == nil:
			pos := costs[i].Pos
			if costs[i].Operation == model.Lookup {
				pos = p.lookUp(&costs[i], binding).Pos
			}
			p.fault = pos.Errorf("this makes an action cost %s, but a cost must not be negative", amount.RatString())
		}
	}
	return price, true
}

func (p *prices) index(amount *big.Rat) int64 {
	key := keyOf(amount)
	i, known := p.indexOf[key]
	if !known {
		i = int64(len(p.amounts))
		p.amounts, p.indexOf[key] = append(p.amounts, amount), i
		p.memory.Charge(amountBytes + (amount.Num().BitLen()+amount.Denom().BitLen())/8)
	}
	return i
}

func (p *prices) sum(a, b int64) int64 {
	if a == 0 || b == 0 {
		return a + b
	}
	i, known := p.sums[[2]int64{a, b}]
	if !known {
		i = p.index(new(big.Rat).Add(p.amounts[a], p.amounts[b]))
		p.sums[[2]int64{a, b}] = i
		p.memory.Charge(amountBytes)
	}
	return i
}

func (p *prices) lookUp(e *model.Expression, binding []model.Object) *model.Value {
	if row := p.arguments[e.Function].Find(e.Terms, binding); row >= 0 {
		return p.values[e.Function][row]
	}
	return nil
}

// evaluate returns nil if e is undefined.
func (p *prices) evaluate(e *model.Expression, binding []model.Object) *big.Rat {
	switch e.Operation {
	case model.Constant:
		return e.Number
	case model.Lookup:
		if value := p.lookUp(e, binding); value != nil {
			return value.Number
		}
		return nil
	default:
		return p.combine(e, binding)
	}
}

func (p *prices) combine(e *model.Expression, binding []model.Object) *big.Rat {
	result := new(big.Rat)
	for i := range e.Operands {
		operand := p.evaluate(&e.Operands[i], binding)
		switch {
		case operand == nil, i > 0 && e.Operation == model.Quotient && operand.Sign() == 0:
			return nil
		case e.Operation == model.Minus && i == len(e.Operands)-1:
			result.Sub(result, operand)
		case i == 0 || e.Operation == model.Sum:
			result.Add(result, operand)
		case e.Operation == model.Product:
			result.Mul(result, operand)
		default:
			result.Quo(result, operand)
		}
	}
	return result
}

// dearestCost leaves room for sums to stay exact in the engine's float64.
const dearestCost = 1 << 43

// settle turns the costs of t into whole numbers of a unit, which is their greatest
// common divisor. If that is too fine, it takes a coarser one and rounds down,
// so that bounds stay true.
func (p *prices) settle(t *task.Task) (unit *big.Rat, rounded bool) {
	amounts := p.amounts[2:]
	if !p.priced || len(amounts) == 0 || p.memory.Stopped() {
		return p.amounts[1], false
	}
	dearest := amounts[0]
	for _, amount := range amounts {
		if amount.Cmp(dearest) > 0 {
			dearest = amount
		}
	}
	finest := new(big.Rat).Quo(dearest, big.NewRat(dearestCost, 1))
	unit = new(big.Rat).Set(dearest)
	var ratio big.Rat
	for _, amount := range amounts {
		if !ratio.Quo(amount, unit).IsInt() {
			unit.Quo(unit, new(big.Rat).SetInt(ratio.Denom()))
		}
		if unit.Cmp(finest) < 0 {
			unit, rounded = finest, true
			break
		}
	}

	whole := make([]int64, len(p.amounts))
	for i, amount := range amounts {
		ratio.Quo(amount, unit)
		whole[2+i] = new(big.Int).Quo(ratio.Num(), ratio.Denom()).Int64()
	}
	for _, costs := range [][]int64{t.Cost, t.Surcharge} {
		for i, index := range costs {
			costs[i] = whole[index]
		}
	}
	return unit, rounded
}
