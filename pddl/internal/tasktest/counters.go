package tasktest

import "slices"

// A panel has counters that preconditions keep between two bounds. Its actions can
// be undone, and add to a bill that nothing reads and that never falls.
type panel struct {
	*numeric
	amount    func(int) string
	low, high string
	bill      string
}

func (n *numeric) counters() {
	n.items = []string{"i0", "i1"}
	p := &panel{numeric: n, amount: n.anyUnit(), bill: "(total-cost)"}
	if n.percent(30) {
		p.bill = n.function("spent", n.oneOf("0", "0", "2.5"))
	}
	low, span := pick(n.generator, 0, 0, -2, -3), 6+n.IntN(6)
	start := func(int) string { return p.amount(low + n.IntN(3)) }
	layout := n.IntN(4)
	if layout != 0 {
		n.gauges = []string{n.function("x", start(0))}
	}
	switch layout {
	case 0, 1:
		n.gauges, n.itemGauges = append(n.gauges, n.itemFunction("level", start)...), []string{"level"}
	case 2:
		n.gauges = append(n.gauges, n.function("y", start(0)))
	}
	// More counters get less room, which keeps the states few.
	span = [...]int{1: 2 * span, 2: span, 3: 6}[len(n.gauges)]
	p.low, p.high = p.amount(low), p.amount(low+span)
	if n.percent(30) {
		p.high = n.function("limit", p.high)
	}
	n.thresholds = []string{"0", p.amount(1), p.amount(low + 2), p.amount(low + span/2), p.amount(low + span - 1)}
	if n.percent(50) {
		p.addSwitch()
	}
	n.maybeDerive()

	for _, counter := range n.gauges {
		for range 1 + n.IntN(2) {
			p.act(p.shift(counter, p.amount(pick(n.generator, 1, 1, 2, 3, 5)), true))
		}
		if n.percent(50) {
			p.act(p.shift(counter, p.amount(1+n.IntN(3)), false))
		}
	}
	for range 1 + n.IntN(2) {
		p.addOddity()
	}
	p.chooseAim()
}

// addSwitch adds a flag that some actions need, and that may need a counter.
func (p *panel) addSwitch() {
	on := p.flag("on")
	var conditions []string
	if p.percent(50) {
		conditions = append(conditions, list(">=", p.oneOf(p.gauges...), p.oneOf(p.thresholds[:4]...)))
	}
	p.act(conditions, []string{on})
	if p.percent(60) {
		p.act(nil, []string{list("not", on)})
	}
	p.flags = append(p.flags, on, on, list("not", on))
	if p.percent(30) {
		p.goals = append(p.goals, p.oneOf(p.flags...))
	}
}

// shift returns the condition and the effect of moving a counter within its bounds.
func (p *panel) shift(counter, by string, up bool) (conditions, effects []string) {
	if up {
		return []string{list("<=", list("+", counter, by), p.high)}, []string{list("increase", counter, by)}
	}
	return []string{list(">=", list("-", counter, by), p.low)}, []string{list("decrease", counter, by)}
}

func (p *panel) within(value string) []string {
	return []string{list("<=", p.low, value), list("<=", value, p.high)}
}

func (p *panel) act(conditions, effects []string) { p.actOn(nil, conditions, effects) }

func (p *panel) actOn(parameters []term, conditions, effects []string) {
	if len(p.flags) > 0 && p.percent(30) {
		conditions = append(conditions, p.oneOf(p.flags...))
	}
	if p.percent(15) {
		conditions = append(conditions, p.test(parameters))
	}
	cost := p.number()
	if gauge := p.gauge(parameters); p.richly(25) {
		cost = p.oneOf(list("-", gauge, p.low), list("-", p.high, gauge), list("*", gauge, gauge), list("/", "1", list("-", gauge, p.low)))
	}
	effects = append(effects, list("increase", p.bill, cost))
	if p.richly(10) {
		effects = append(effects, list("when", p.test(parameters), list("increase", p.bill, p.number())))
	}
	p.addAction(parameters, conditions, effects)
}

// addOddity adds an action that does more than move one counter by a constant.
func (p *panel) addOddity() {
	var parameters []term
	if len(p.itemGauges) > 0 && p.percent(60) {
		parameters = []term{p.variable(item)}
	}
	a, b, by := p.gauge(parameters), p.oneOf(p.gauges...), p.amount(1+p.IntN(2))
	conditions, effects := p.shift(a, by, true)
	choices := 2
	if p.rich {
		choices = 9
	}
	switch choice := p.IntN(choices); choice {
	case 0, 1: // two at once: a transfer, or a gain to both
		alsoNeeds, alsoDoes := p.shift(b, p.amount(1+p.IntN(2)), choice == 1)
		conditions, effects = append(conditions, alsoNeeds...), append(effects, alsoDoes...)
		if choice == 1 { // where they are one counter, the gains add up
			conditions = append(conditions, list("<=", list("+", a, p.amount(4)), p.high))
		}
	case 2:
		conditions, effects = nil, []string{list("assign", a, p.oneOf(p.low, p.high, p.thresholds[3]))}
	case 3:
		conditions, effects = nil, []string{list("assign", a, b), list("assign", b, a)}
	case 4:
		factor := p.oneOf("2", "3", "-1")
		conditions, effects = p.within(list("*", a, factor)), []string{list("scale-up", a, factor)}
	case 5: // only one value is divided, so that the fractions end at thirds
		conditions, effects = []string{list("=", a, by)}, []string{list("scale-down", a, "3")}
	case 6:
		conditions, effects = p.within(list("+", a, b)), []string{list("increase", a, b)}
	case 7: // a dial that wraps around
		fits := conditions[0]
		conditions, effects = nil, []string{list("when", fits, effects[0]), list("when", list("not", fits), list("assign", a, p.low))}
	default:
		if len(p.itemGauges) > 0 {
			conditions, effects = p.shift("(level ?all)", by, p.percent(70))
			conditions, effects = nil, []string{list("forall (?all - item)", list("when", conditions[0], effects[0]))}
		}
	}
	p.actOn(parameters, conditions, effects)
}

func (p *panel) chooseAim() {
	p.probes = slices.Clone(p.gauges[p.IntN(len(p.gauges)):])
	if p.percent(35) {
		p.probes[0] = p.expression(nil)
	}
	loss := p.oneOf(p.bill, p.bill, p.bill, p.bill, "total-time", list("+", list("*", "2", p.bill), list("*", "0.5", "(total-time)"), "1"))
	if p.richly(25) {
		loss = list(p.oneOf("+", "-"), p.bill, p.expression(nil))
	}
	p.metric = p.oneOf("", "minimize "+loss, "minimize "+loss, "minimize "+loss, "minimize "+loss, "maximize "+list("-", "10", loss))
}
