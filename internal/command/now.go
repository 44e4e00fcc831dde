package command

import "github.com/dunlin-net/dunlin/internal/schema"

// Now returns the input that holds, which must not be changed.
func (h *Held) Now() schema.Row { return h.now }
