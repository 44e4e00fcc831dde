package codec

import (
	"math/bits"
	"strings"

	"github.com/dunlin-net/dunlin/internal/wire/bitio"
)

const (
	maxCodeLen = 15
	shortLen   = 7 // of the words that are read by table, which most are
	hexDigits  = "0123456789abcdef"
)

// A code is a complete canonical Huffman code: shorter words come first, and
// words of one length are in the order of their symbols.
type code struct {
	words  [symbols]struct{ bits, len uint16 } // reversed, as they are written
	counts [maxCodeLen + 1]uint16              // of words, by length
	sorted [symbols]uint16                     // the symbols, in the order of their words
	short  [1 << shortLen]shortWord            // by the next bits
}

// A shortWord is a symbol, and in its low four bits the length of its word. It is 0 for a longer word.
type shortWord uint16

var codes = func() *[contexts]code {
	all := new([contexts]code)
	for i := range all {
		all[i].build(codeLengths[i])
	}
	return all
}()

// build sets the code from one hexadecimal length for each symbol.
func (c *code) build(digits string) {
	for s := range c.words {
		c.words[s].len = uint16(strings.IndexByte(hexDigits, digits[s]))
		c.counts[c.words[s].len]++
	}
	var word, place [maxCodeLen + 1]uint16
	for n := 1; n <= maxCodeLen; n++ {
		word[n] = (word[n-1] + c.counts[n-1]) << 1
		place[n] = place[n-1] + c.counts[n-1]
	}
	for s := range c.words {
		n := c.words[s].len
		c.words[s].bits, c.sorted[place[n]] = bits.Reverse16(word[n])>>(16-n), uint16(s)
		for ahead := int(c.words[s].bits); n <= shortLen && ahead < len(c.short); ahead += 1 << n {
			c.short[ahead] = shortWord(s<<4) | shortWord(n)
		}
		word[n]++
		place[n]++
	}
}

func (c *code) write(w *bitio.Writer, symbol int) {
	w.Bits(uint64(c.words[symbol].bits), int(c.words[symbol].len))
}

func (c *code) read(r *bitio.Reader) int {
	symbol, n := c.decode(r.Peek())
	r.Skip(n)
	return symbol
}

// decode returns the symbol whose word some bits begin with, and the length of that.
func (c *code) decode(ahead uint64) (symbol, n int) {
	if w := c.short[ahead%(1<<shortLen)]; w != 0 {
		return int(w >> 4), int(w & 15)
	}
	return c.decodeLong(ahead)
}

func (c *code) decodeLong(ahead uint64) (symbol, n int) {
	// rank is the word read so far, less the first word of its length. The
	// code is complete, so the loop ends by maxCodeLen.
	for n, rank, place := 1, 0, 0; ; n++ {
		rank, ahead = rank<<1|int(ahead&1), ahead>>1
		count := int(c.counts[n])
		if rank < count {
			return int(c.sorted[place+rank]), n
		}
		rank, place = rank-count, place+count
	}
}
