package world

// PartSize is the most entities in one part of a list.
const PartSize = 256

// Parts returns into how many parts the list divides. Until it changes, any number of
// goroutines may read those.
func (l *List) Parts() int {
	l.place()
	return (len(l.items) + PartSize - 1) / PartSize
}

// AppendPart appends the entities of one part.
func (l *List) AppendPart(to []*Entity, part int) []*Entity {
	for _, item := range l.items[part*PartSize : min((part+1)*PartSize, len(l.items))] {
		if item.entity != nil {
			to = append(to, item.entity)
		}
	}
	return to
}
