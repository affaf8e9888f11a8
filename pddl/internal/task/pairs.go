package task

// Pairs is a symmetric relation on literals, as a square of bits.
type Pairs struct {
	words int
	bits  []uint64
}

// NewPairs returns the empty relation on the literals of so many atoms.
func NewPairs(atoms int) *Pairs {
	words := (2*atoms + 63) / 64
	return &Pairs{words, make([]uint64, 2*atoms*words)}
}

// Row returns a bit for each literal that l is paired with.
func (p *Pairs) Row(l Literal) []uint64 { return p.bits[int(l)*p.words : (int(l)+1)*p.words] }

// Has reports whether two literals are paired.
func (p *Pairs) Has(a, b Literal) bool { return p.bits[int(a)*p.words+int(b/64)]>>(b%64)&1 != 0 }

// bytes returns the memory that p holds.
func (p *Pairs) bytes() int { return 8 * len(p.bits) }
