package geodes

// bound plays an easier game, in which each kind of robot is paid from a copy of
// the ore that is its own, and all kinds may be built in the same minute. The
// kinds then do not compete, so building each as soon as it can be is best, and
// gives at least as many robots of every kind, at every minute, as the real game.
//
// A new ore robot adds to the other kinds' copies only once it has collected its
// own price: until then, the real game would have had more ore without it.
func (f *factory) bound(s state) float64 {
	// All these are indexed by the kind of robot that they pay for. So the clay
	// in stock stands under obsidian, one place up, and the obsidian under geode.
	ore, oreIncome := amounts(s.stock.ore())*everyKind, amounts(s.robots.ore())*everyKind
	other, otherIncome := s.stock*oneClay, s.robots*oneClay
	orePrice := pack(f.Ore[Ore], f.Ore[Clay], f.Ore[Obsidian]) | amounts(f.Ore[Geode])*oneGeode
	otherPrice := pack(0, f.Clay, f.Obsidian) * oneClay

	var young amounts // bit n is set if an ore robot was built n minutes ago
	payback := min(f.Ore[Ore], 63) & 63
	var built, opened amounts
	for range s.left - 1 {
		build := ore.covers(orePrice) & other.covers(otherPrice)
		paying := build<<15 - build
		ore += oreIncome - orePrice&paying
		other += otherIncome - otherPrice&paying

		young = young<<1 | build&oneOre
		oreIncome += build&oneOre | -(young>>payback&1)&(everyKind-oneOre)
		otherIncome += build * oneClay
		built += build
		opened += built
	}
	return float64(opened.geodes())
}
