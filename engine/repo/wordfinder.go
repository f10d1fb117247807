package repo

import (
	"encoding/binary"
	"slices"
)

// A gram is four bytes in a row.
const (
	gramSize = 4
	slotBits = 13
)

// A wordFinder finds many whole words in one pass, and looks at only a part of the text. If the
// shortest word has eight bytes, one of any word's first five grams starts at a multiple of five.
// So it is enough to look up the gram at every fifth byte.
type wordFinder struct {
	stride int
	// slots holds, by a gram's hash, the number of the first of its pieces. 0 stands for none.
	slots  [1 << slotBits]int32
	pieces []piece
}

// A piece is the gram at an offset of a word. next is the number of another in the same slot.
type piece struct {
	word   string
	offset int
	next   int32
}

func slotOf(gram []byte) uint32 {
	const goldenRatio = 0x9E3779B1
	return binary.LittleEndian.Uint32(gram) * goldenRatio >> (32 - slotBits)
}

func newWordFinder(words []string) *wordFinder {
	const longestStride = 12
	words = slices.DeleteFunc(slices.Clone(words), func(word string) bool { return len(word) < gramSize })
	f := &wordFinder{stride: longestStride}
	for _, word := range words {
		f.stride = min(f.stride, len(word)-gramSize+1)
	}
	f.pieces = make([]piece, 1, 1+len(words)*f.stride)
	for _, word := range words {
		for offset := range f.stride {
			slot := slotOf([]byte(word[offset : offset+gramSize]))
			f.pieces = append(f.pieces, piece{word: word, offset: offset, next: f.slots[slot]})
			f.slots[slot] = int32(len(f.pieces) - 1)
		}
	}
	return f
}

// in returns the words that a text has, once each.
func (f *wordFinder) in(text []byte) []string {
	var found []string
	for at := f.nextHit(text, 0); at >= 0; at = f.nextHit(text, at+f.stride) {
		for n := f.slots[slotOf(text[at:])]; n != 0; n = f.pieces[n].next {
			p := &f.pieces[n]
			if standsAt(text, at-p.offset, p.word) && !slices.Contains(found, p.word) {
				found = append(found, p.word)
			}
		}
	}
	return found
}

// nextHit returns the next place whose gram has a slot in use, or -1. Nearly all the time is spent here.
func (f *wordFinder) nextHit(text []byte, from int) int {
	stride := f.stride
	for at := from; at+gramSize <= len(text); at += stride {
		if f.slots[slotOf(text[at:at+gramSize])] != 0 {
			return at
		}
	}
	return -1
}

func standsAt(text []byte, start int, word string) bool {
	end := start + len(word)
	if start < 0 || end > len(text) || text[end-1] != word[len(word)-1] || string(text[start:end]) != word {
		return false
	}
	return (start == 0 || !inIdentifier(text[start-1])) && (end == len(text) || !inIdentifier(text[end]))
}

func inIdentifier(b byte) bool {
	return b == '_' || '0' <= b && b <= '9' || 'a' <= b && b <= 'z' || 'A' <= b && b <= 'Z'
}
