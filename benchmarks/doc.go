// Package benchmarks times Fathom through its public API, on one thread. It is a
// module of its own, so that the libraries it compares with stay out of Fathom's
// dependencies. docs/benchmarks.md has the method and the figures.
package benchmarks
