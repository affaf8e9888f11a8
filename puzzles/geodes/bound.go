package geodes

// bound plays an easier game, in which each kind of robot is paid from a copy of
// the ore that is its own, and all kinds may be built in the same minute. The
// kinds then do not compete, so building each as soon as it can be is best, and
// gives at least as many robots of every kind, at every minute, as the real game.
func (f *factory) bound(s state) float64 {
	oreRobots, clayRobots, obsidianRobots := s.oreRobots, s.clayRobots, s.obsidianRobots
	forOre, forClay, forObsidian, forGeode := s.ore, s.ore, s.ore, s.ore
	clay, obsidian := s.clay, s.obsidian
	geodes := int32(0)
	for left := s.left - 1; left > 0; left-- {
		buildOre := covers(forOre - f.ore[Ore])
		buildClay := covers(forClay - f.ore[Clay])
		buildObsidian := covers((forObsidian - f.ore[Obsidian]) | (clay - f.clay))
		buildGeode := covers((forGeode - f.ore[Geode]) | (obsidian - f.obsidian))

		forOre += oreRobots - f.ore[Ore]&buildOre
		forClay += oreRobots - f.ore[Clay]&buildClay
		forObsidian += oreRobots - f.ore[Obsidian]&buildObsidian
		forGeode += oreRobots - f.ore[Geode]&buildGeode
		clay += clayRobots - f.clay&buildObsidian
		obsidian += obsidianRobots - f.obsidian&buildGeode

		oreRobots -= buildOre
		clayRobots -= buildClay
		obsidianRobots -= buildObsidian
		geodes += left & buildGeode
	}
	return float64(geodes)
}

// covers returns all ones (-1) if what is left after paying is not negative, else
// 0. A branch here would be mispredicted half the time.
func covers(rest int32) int32 { return ^rest >> 31 }
