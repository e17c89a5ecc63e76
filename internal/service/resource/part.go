package resource

import "github.com/fakelb/fakelb/internal/service/call"

// Part is a Kind seen through a part P that the records of several kinds have, such as their tags.
// It serves the operations that take the ARN of any of a service's resources.
type Part[P any] struct {
	Has    func(c *call.Context, id string) bool
	Find   func(c *call.Context, id string) (*P, error)
	Update func(c *call.Context, id string, change func(*P)) error
}

// PartOf returns k as seen through part.
func PartOf[T, P any](k *Kind[T], part func(*T) *P) *Part[P] {
	return &Part[P]{
		Has: k.Has,
		Find: func(c *call.Context, id string) (*P, error) {
			r, err := k.Find(c, id)
			if err != nil {
				return nil, err
			}
			return part(r), nil
		},
		Update: func(c *call.Context, id string, change func(*P)) error {
			return k.Update(c, id, func(r *T) { change(part(r)) })
		},
	}
}
