package main

import (
	"cmp"
	"fmt"
	"math"
	"slices"
)

// A measure is one row of the results: each contender's samples, and the ratio that Porthole has to reach.
type measure struct {
	title, unit string
	// target is the most that Porthole may take, as a share of the best peer. Zero means that there is none.
	target float64
	// peer, if set, is compared with in place of the best.
	peer    string
	names   []string
	samples map[string][]float64
	errors  map[string][]error
}

func (b *bench) measure(title, unit string, target float64) *measure {
	m := &measure{title: title, unit: unit, target: target, samples: map[string][]float64{}, errors: map[string][]error{}}
	b.measures = append(b.measures, m)
	return m
}

func (m *measure) against(peer string) *measure {
	m.peer = peer
	return m
}

// add keeps a sample, unless its run went wrong.
func (m *measure) add(name string, value float64, err error) {
	if !slices.Contains(m.names, name) {
		m.names = append(m.names, name)
	}
	if err != nil {
		m.errors[name] = append(m.errors[name], err)
		return
	}
	m.samples[name] = append(m.samples[name], value)
}

func (m *measure) median(name string) float64 {
	sorted := slices.Sorted(slices.Values(m.samples[name]))
	if len(sorted) == 0 {
		return math.NaN()
	}
	return (sorted[(len(sorted)-1)/2] + sorted[len(sorted)/2]) / 2
}

// print reports whether Porthole did all its runs right, and met the target.
func (m *measure) print() bool {
	fmt.Printf("\n%s (%s)\n", m.title, m.unit)
	best := math.Inf(1)
	for _, name := range m.names {
		line := fmt.Sprintf("  %-18s", name)
		if samples := m.samples[name]; len(samples) > 0 {
			line += fmt.Sprintf("%9.0f   %.0f to %.0f, %d runs", m.median(name), slices.Min(samples), slices.Max(samples), len(samples))
			if name == m.peer || m.peer == "" && ourEngines[name] == "" {
				best = min(best, m.median(name))
			}
		}
		if failed := m.errors[name]; len(failed) > 0 {
			line += fmt.Sprintf("   %d failed: %.160q", len(failed), failed[0].Error())
		}
		fmt.Println(line)
	}
	right := len(m.errors[ours])+len(m.errors[onChromium]) == 0
	return (m.target == 0 || verdict("of "+cmp.Or(m.peer, "the best peer"), m.median(ours)/best, m.target)) && right
}

// alsoOnChromium sets a target for Porthole in the same engine as one peer.
func (b *bench) alsoOnChromium(m *measure, peer string, target float64) {
	b.checks = append(b.checks, func() bool {
		return verdict(fmt.Sprintf("of %s, on Chromium (%s)", peer, m.title), m.median(onChromium)/m.median(peer), target)
	})
}

func verdict(of string, ratio, target float64) bool {
	met := ratio > 0 && ratio <= target
	fmt.Printf("  %.2f× %s, target %g×: %s\n", ratio, of, target, map[bool]string{true: "met", false: "MISSED"}[met])
	return met
}
