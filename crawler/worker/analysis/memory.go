package analysis

import (
	"github.com/tiercel-crawler/tiercel/crawler/internal/membudget"
)

// A visit takes memory in two stages. Each has a budget of its own, so that a
// body which has arrived is never kept from analysis by downloads that are slow.
const (
	downloadBudgetBytes = 32 << 20
	analysisBudgetBytes = 64 << 20

	// Ordinary pages wait for neither budget. The requests in flight share
	// downloadAllowances among them, and each analysis has analysisAllowance.
	downloadAllowances = 16 << 20
	analysisAllowance  = 256 << 10

	// analysisFactor estimates the bytes that analysing a body takes for each of its own.
	analysisFactor = 8
)

// memoryBudgets bounds the memory of all of a visitor's visits.
type memoryBudgets struct {
	downloads, analyses *membudget.Budget
	downloadAllowance   int64
}

func newMemoryBudgets(concurrency int) memoryBudgets {
	const leastAllowance = 64 << 10
	return memoryBudgets{
		downloads: membudget.New(downloadBudgetBytes), analyses: membudget.New(analysisBudgetBytes),
		downloadAllowance: max(membudget.Fit(downloadAllowances)/int64(concurrency), leastAllowance),
	}
}

// NewLeases returns the empty leases of one visit.
func (a *Analyser) NewLeases() (download, analysis *membudget.Lease) {
	return a.memory.downloads.NewLease(a.memory.downloadAllowance), a.memory.analyses.NewLease(analysisAllowance)
}
