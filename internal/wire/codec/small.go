package codec

// A small is a residual that has been worked out beforehand, as nearly all can be. Its bytes
// are the number of its low bits, those bits, its length, and the top of its hint, so that it
// sorts as that does.
type small uint32

const notSmall small = 1 << 7

func (s small) size() uint  { return uint(s % 64) }
func (s small) low() uint64 { return uint64(uint8(s >> 8)) }
func (s small) length() int { return int(uint8(s >> 16)) }

const (
	smallReach  = 128 // how far from its forecast a lane can be, with a small residual
	smallShifts = 6   // and the shifts that it can have
)

// smalls has a table for each shift and lean, and two for all greater shifts. Each is indexed
// by how far the forecast is above the lane, plus smallReach.
var smalls = func() (all [16][2 * smallReach]small) {
	for table := range 2 * (smallShifts + 1) {
		h := hint(table/2) | hint(table%2)*leansDown
		for i := range all[table] {
			length, rest, low := h.residual(int64(i - smallReach))
			all[table][i] = small(length<<16) | small(rest&(1<<low-1))<<8 | small(low)
			if length >= lengths-1 || h.shift() == smallShifts {
				all[table][i] = notSmall
			}
		}
	}
	return all
}()

func (h hint) small(i int64) small {
	return smalls[h/leansDown%16][uint8(i)] | small(h)>>laneShift<<laneShift
}
