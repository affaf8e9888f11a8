package model

import (
	"math/big"
	"testing"
)

func TestDecimalIsExact(t *testing.T) {
	for want, number := range map[string]*big.Rat{
		"0": new(big.Rat), "100": big.NewRat(100, 1), "0.3": big.NewRat(3, 10), "-0.0009765625": big.NewRat(-1, 1024),
		"1/3": big.NewRat(1, 3), "-7/30": big.NewRat(-7, 30),
	} {
		if got := Decimal(number); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}
