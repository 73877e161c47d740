package edit

import (
	"slices"

	"github.com/retrylint/retrylint/internal/model"
)

// HasFault reports whether the cycle of a retry has a fault of one of some kinds, for any operation or caller.
func (b *Builder) HasFault(retry *model.Retry, kinds ...model.Kind) bool {
	return slices.ContainsFunc(b.model().Faults, func(f *model.Fault) bool {
		return slices.Contains(kinds, f.Kind) && f.Retry != nil && f.Retry.Site.Source == retry.Site.Source
	})
}
