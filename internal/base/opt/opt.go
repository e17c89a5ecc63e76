// Package opt reads and writes optional API members, which are pointers.
package opt

// Value returns *p, or the zero value if the member is absent.
func Value[T any](p *T) T {
	var zero T
	return Or(p, zero)
}

// Or returns *p, or fallback if the member is absent.
func Or[T any](p *T, fallback T) T {
	if p == nil {
		return fallback
	}
	return *p
}

// NonZero returns a member that holds v, or an absent one if v is the zero value.
func NonZero[T comparable](v T) *T {
	var zero T
	if v == zero {
		return nil
	}
	return new(v)
}

// NonZeroField is NonZero for a field of a stored record, which never changes. It allocates nothing, which tells on a long page.
func NonZeroField[T comparable](field *T) *T {
	var zero T
	if *field == zero {
		return nil
	}
	return field
}

// List returns s, or an empty list in place of nil, for a member that AWS sends even when it is empty.
func List[S ~[]E, E any](s S) S {
	if s == nil {
		return S{}
	}
	return s
}
