package recording

import (
	"bytes"
	"compress/flate"
	"encoding/binary"
	"errors"
	"fmt"
	"hash/crc32"
	"io"
	"sync"
)

// A file is the magic, a byte for the version, and blocks.
const (
	magic = "dunlin recording\n"

	// Version is the version of the format. The second adds maps, questions and teams'
	// events, and reads the first as it is.
	Version = 2

	// maxBlock is the most bytes in a block, compressed or not.
	maxBlock = 256 << 20
)

// The kinds of block.
const (
	headerBlock   = 'H'
	keyBlock      = 'K' // the whole state, and then snapshots
	snapshotBlock = 'F'
	endBlock      = 'E'
)

// A label goes before each block. It has a checksum of its own, or a damaged size
// would look like a file cut short.
type label struct {
	Kind        byte
	First, Last uint64 // snapshots
	Size, Sum   uint32 // of the compressed body
}

const labelSize = 1 + 8 + 8 + 4 + 4 + 4

var errChecksum = errors.New("a checksum does not match")

// compressors are pooled, since each takes a megabyte and is seldom in use.
var compressors = sync.Pool{New: func() any {
	w, _ := flate.NewWriter(nil, flate.BestSpeed) // the level is valid
	return w
}}

// pack returns a block as it is stored.
func pack(l label, body []byte) ([]byte, error) {
	out, w := bytes.NewBuffer(make([]byte, labelSize, labelSize+len(body)/2)), compressors.Get().(*flate.Writer)
	w.Reset(out)
	_, _ = w.Write(body) // writing to a buffer cannot fail
	_ = w.Close()
	w.Reset(nil)
	compressors.Put(w)
	block := out.Bytes()
	if size := max(len(body), len(block)); size > maxBlock {
		return nil, fmt.Errorf("a snapshot takes %d bytes, and a recording's may take at most %d", size, maxBlock)
	}
	l.Size, l.Sum = uint32(len(block)-labelSize), crc32.ChecksumIEEE(block[labelSize:])
	n, _ := binary.Encode(block, binary.LittleEndian, l) // the block has space for the label
	binary.LittleEndian.PutUint32(block[n:], crc32.ChecksumIEEE(block[:n]))
	return block, nil
}

func parseLabel(data *[labelSize]byte) (l label, err error) {
	n, _ := binary.Decode(data[:], binary.LittleEndian, &l) // the array is a label's size
	switch {
	case crc32.ChecksumIEEE(data[:n]) != binary.LittleEndian.Uint32(data[n:]):
		return l, errChecksum
	case l.Size > maxBlock:
		return l, fmt.Errorf("a block takes more than %d bytes", maxBlock)
	}
	return l, nil
}

// A block is a label, and its place in a file.
type block struct {
	label
	at int64 // the offset of the label
}

func (b *block) stored(file io.ReaderAt) io.Reader {
	return io.NewSectionReader(file, b.at+labelSize, int64(b.Size))
}

// unpack returns the block's body, in the memory of buffer.
func (b *block) unpack(file io.ReaderAt, buffer *bytes.Buffer, limit int64) ([]byte, error) {
	buffer.Reset()
	n, err := buffer.ReadFrom(io.LimitReader(flate.NewReader(b.stored(file)), limit+1))
	if n > limit {
		return nil, fmt.Errorf("a block holds more than %d bytes", limit)
	}
	return buffer.Bytes(), err
}
