package app

import (
	"strings"

	"github.com/fakelb/fakelb/internal/base/list"
	"github.com/fakelb/fakelb/internal/script/fixture"
	"github.com/fakelb/fakelb/internal/server/admin"
)

// maxPlaces is how many resources the warning about one rule names. The log has the rest at the level Debug.
const maxPlaces = 3

// report logs what there is to say about files, with one warning for each rule that a file breaks, and returns those.
func (f fixtureFiles) report(files []loadedFile) (all []admin.Waived) {
	for _, file := range files {
		if file.Added > 0 {
			f.log.Warn("a copy has grown, and its new calls were made on top of the stored state; --memory starts from the file alone",
				"file", file.name, "calls", file.Added)
		}
		for _, group := range file.ByRule() {
			shown := group[:min(len(group), maxPlaces)]
			w := admin.Waived{
				File: file.name, Rule: group[0].Rule, Message: group[0].Message, Calls: len(group), At: list.Map(shown, fixture.Waiver.Place),
			}
			all = append(all, w)
			f.log.Warn("waived for what exists already",
				"file", w.File, "rule", w.Rule, "calls", w.Calls, "at", strings.Join(w.At, ", "), "first", w.Message)
			for _, one := range group {
				f.log.Debug("waived", "file", w.File, "rule", w.Rule, "at", one.Place(), "message", one.Message)
			}
		}
	}
	return all
}
