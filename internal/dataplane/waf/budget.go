package waf

// Work is counted in steps, each about one look at one byte. It is never timed, and it does not depend on what earlier
// requests have compiled, so the same request always gets the same verdict.
const (
	// requestSteps is all that one request may take.
	requestSteps = 48_000_000
	// A task may take a large part of what is left until only a quarter of the budget is, and then a small one.
	// So hundreds of costly rules still leave enough for a cheap one.
	largePart, smallPart = 8, 256
	// A search that fails has used up its part, so searches get even less of the last eighth.
	tinyPart = 2048

	// itemSteps is the cost of handling a value, a header or a label, whatever its length.
	itemSteps = 8
)

var outOfSteps = unknown("it takes more work than fakelb spends on one request")

// budget bounds the work of one request. A task is the reading of one field, or one test of all its values.
type budget struct {
	total, spent int
	limit        int // where the current task must stop
}

func (b *budget) startTask() {
	left := max(b.total-b.spent, 0)
	if left > b.total/4 {
		b.limit = b.spent + left/largePart
	} else {
		b.limit = b.spent + left/smallPart
	}
}

// startSearch starts a task whose cost is not known until it is done.
func (b *budget) startSearch() {
	if left := max(b.total-b.spent, 0); left < b.total/8 {
		b.limit = b.spent + left/tinyPart
	} else {
		b.startTask()
	}
}

// allowance returns what the current task may still take.
func (b *budget) allowance() int { return b.limit - b.spent }

// spend pays for work before it is done, and reports whether it may be.
func (b *budget) spend(steps int) bool {
	if steps > b.allowance() {
		return false
	}
	b.spent += steps
	return true
}
