package tasktest

import "slices"

// gauge returns a number of the state; of a variable in scope, more often than not.
func (n *numeric) gauge(scope []term) string {
	if len(scope) > 0 && len(n.itemGauges) > 0 && n.percent(65) {
		return list(n.oneOf(n.itemGauges...), pick(n.generator, scope...).name)
	}
	return n.oneOf(n.gauges...)
}

func (n *numeric) expression(scope []term) string {
	a, b := n.gauge(scope), n.gauge(scope)
	switch {
	case n.richly(25):
		return n.oneOf(list("*", a, b), list("*", a, list("-", b, "1")), list("/", a, b), list("/", "1", a), list("/", a, "3"))
	case n.percent(45):
		weighted := list("*", n.oneOf("2", "3", "0.5", "-1", "0.1"), b)
		return n.oneOf(list("+", a, b), list("-", a, b), list("+", a, weighted), list("+", a, b, "1"), list("-", a), list("/", a, "2"))
	default:
		return a
	}
}

func (n *numeric) comparison(scope []term) string {
	left, right := n.expression(scope), n.oneOf(n.thresholds...)
	if n.percent(20) {
		right = n.gauge(scope)
	}
	if n.percent(25) {
		left, right = right, left
	}
	return list(n.oneOf("<", "<=", "<=", "=", ">=", ">=", ">"), left, right)
}

// test returns a random condition.
func (n *numeric) test(scope []term) string {
	if !n.rich {
		return n.comparison(scope)
	}
	return n.nestedTest(scope, n.IntN(3))
}

func (n *numeric) nestedTest(scope []term, depth int) string {
	if depth == 0 {
		if len(n.flags) > 0 && n.percent(30) {
			return n.oneOf(n.flags...)
		}
		return n.comparison(scope)
	}
	switch head := n.oneOf("and", "or", "or", "not", "not", "imply", "exists", "forall"); head {
	case "not":
		return list(head, n.nestedTest(scope, depth-1))
	case "exists", "forall":
		variable := n.variable(item)
		return list(head, "("+typed(variable)+")", n.nestedTest(slices.Concat(scope, []term{variable}), depth-1))
	default:
		return list(head, n.nestedTest(scope, depth-1), n.nestedTest(scope, n.IntN(depth)))
	}
}

// maybeDerive may add derived predicates over the gauges to the flags.
func (n *numeric) maybeDerive() {
	if n.richly(40) {
		n.rules = append(n.rules, list(":derived (ready)", n.test(nil)))
		n.flags = append(n.flags, n.flag("ready"), "(not (ready))")
	}
	if len(n.itemGauges) > 0 && n.richly(20) { // a recursion that follows the order of a gauge
		x, y, gauge := n.variable(item), n.variable(item), n.oneOf(n.itemGauges...)
		onward := list("exists", "("+typed(y)+")", list("and", list("fed", y.name), list("<", list(gauge, x.name), list(gauge, y.name))))
		n.rules = append(n.rules, list(":derived", list("fed", typed(x)), list("or", n.comparison([]term{x}), onward)))
		n.predicates, n.flags = append(n.predicates, "(fed ?i - item)"), append(n.flags, "(fed i0)", "(not (fed i1))")
	}
}
