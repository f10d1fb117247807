// Package slug owns how a title becomes part of a file's name.
package slug

import (
	"strings"
	"unicode"

	"gatehouse/internal/wordset"
)

// most is in bytes, so that any script fits a file system's limit.
const most = 60

// Of returns the title's words in lower case, with hyphens between them. If they are too many, it
// ends with the last whole phrase that fits. It is "" if the title has no letter or digit.
func Of(title string) string {
	words := wordsOf(title)
	n := fitting(words)
	if n < len(words) {
		n = phraseEnd(words, n)
	}
	return joined(words[:n])
}

// Of010 is Of as release 0.1.0 had it, which stopped at any word. It finds the files that were named then.
func Of010(title string) string {
	words := wordsOf(title)
	return joined(words[:fitting(words)])
}

type word struct {
	text string
	// gap is what stands between it and the word before.
	gap string
}

var apostrophes = strings.NewReplacer("'", "", "’", "")

func wordsOf(title string) []word {
	rest := strings.ToLower(apostrophes.Replace(title))
	var words []word
	for _, text := range strings.FieldsFunc(rest, betweenWords) {
		gap, after, _ := strings.Cut(rest, text)
		words = append(words, word{text: text, gap: gap})
		rest = after
	}
	return words
}

func betweenWords(r rune) bool {
	return !unicode.In(r, unicode.Letter, unicode.Digit, unicode.Mark) || unicode.Is(unicode.Variation_Selector, r)
}

// fitting counts the words that fit. The first always does.
func fitting(words []word) int {
	size := 0
	for i, w := range words {
		if i > 0 && size+len(w.text) >= most {
			return i
		}
		size += len("-") + len(w.text)
	}
	return len(words)
}

func joined(words []word) string {
	texts := make([]string, len(words))
	for i, w := range words {
		texts[i] = w.text
	}
	name := strings.Join(texts, "-")
	// One long word is cut, perhaps in the middle of a character.
	return strings.ToValidUTF8(name[:min(len(name), most)], "")
}

var (
	// joiners open a phrase. The last line has the commonest of German, French, Spanish and Portuguese.
	joiners = wordset.Of(`about across after against among and as at because before behind between but by during except
		for from if in inside instead into nor on once onto or out over per rather since so than that through to toward towards
		under unless until upon using versus via vs when whenever where whether which while who whose with within without
		und oder für mit von zu bei nach wenn et ou de du pour avec dans sans sur y en con para por sin que com em`)
	articles = wordset.Of("a an the")
	// leaders need the word after them. A noun before "of" is seldom whole, so that opens no phrase.
	leaders = wordset.Of(`of a an the all any both each every no not some this these those its their our my your his her
		is are was were be been being has have had do does can cannot could may might must shall should will would
		it they we you more most less least also only very
		der das den dem ein eine einen einer le la les l d un une des el los las una`)
)

// phraseEnd returns how many of the first n words to keep. A name must still say something,
// so with no phrase of some length it ends before an article, or only loses the words that would dangle.
func phraseEnd(words []word, n int) int {
	const shortest = most / 5
	for _, opens := range []func(word) bool{word.opensPhrase, word.isArticle} {
		for end := n; len(joined(words[:end])) >= shortest; end-- {
			if !words[end-1].dangles() && opens(words[end]) {
				return end
			}
		}
	}
	for n > 1 && words[n-1].dangles() {
		n--
	}
	return n
}

func (w word) isArticle() bool { return articles.Has(w.text) }

func (w word) dangles() bool { return joiners.Has(w.text) || leaders.Has(w.text) }

func (w word) opensPhrase() bool {
	followsPause := strings.ContainsAny(w.gap, ",;:.!?()-–—") && strings.Contains(w.gap, " ")
	return joiners.Has(w.text) || followsPause || strings.ContainsAny(w.gap, "\n—、。，；：！？")
}
