package agenthook

import (
	"encoding/json"
	"slices"

	"github.com/tailscale/hujson"
)

// settings is an agent's settings file. Both keep {"hooks": {EVENT: [GROUP]}}.
type settings struct {
	*document
	entry entry
}

const hooksKey = "hooks"

// How deep the containers are that we may add to.
const (
	topDepth = iota
	eventsDepth
	groupsDepth
)

// parseSettings refuses a file in which our entry has no sure place. Its errors start with a line number.
func parseSettings(text string, e entry) (settings, error) {
	d, err := parseDocument(text)
	if err != nil {
		return settings{}, err
	}
	s := settings{document: d, entry: e}
	if err := checkMember(text, s.top(), hooksKey, '{', "an object"); err != nil {
		return settings{}, err
	}
	return s, checkMember(text, s.events(), e.agent.wiring.event, '[', "a list")
}

func checkMember(text string, object *hujson.Object, name string, kind hujson.Kind, wanted string) error {
	seen := false
	for _, member := range object.Members {
		switch {
		case nameOf(member) != name:
			continue
		case seen:
			return faultAt(text, member.Name.StartOffset, "%q is given twice", name)
		case member.Value.Value.Kind() != kind:
			return faultAt(text, member.Value.StartOffset, "%q is not %s", name, wanted)
		}
		seen = true
	}
	return nil
}

func (s settings) top() *hujson.Object { return s.root.Value.(*hujson.Object) }

// events returns an empty object if there are no hooks.
func (s settings) events() *hujson.Object {
	if found := s.root.Find("/" + hooksKey); found != nil {
		return found.Value.(*hujson.Object)
	}
	return &hujson.Object{}
}

func handlersOf(group hujson.Value) *hujson.Array { return arrayOf(group.Find("/" + hooksKey)) }

// A place is a handler of ours in the file.
type place struct {
	handler *hujson.Value
	flags   string
	// right is set if it has the event and the matcher that we install.
	right bool
}

func (s settings) places() []place {
	wiring := s.entry.agent.wiring
	var places []place
	for _, event := range s.events().Members {
		for _, group := range arrayOf(&event.Value).Elements {
			right := nameOf(event) == wiring.event && textOf(group.Find("/matcher")) == wiring.matcher
			handlers := handlersOf(group).Elements
			for i := range handlers {
				if flags, ours := s.entry.recognise(handlers[i].Pack()); ours {
					places = append(places, place{handler: &handlers[i], flags: flags, right: right})
				}
			}
		}
	}
	return places
}

// install leaves one entry of ours, with the flags of the one that was there. It moves no
// other hook if it can help it, because Codex trusts each by its position.
func (s settings) install() {
	places := s.places()
	if i := slices.IndexFunc(places, func(p place) bool { return p.right }); i >= 0 {
		kept := places[i].handler
		s.update(kept, s.entry.handler(places[i].flags))
		s.removeAllBut(kept.Value)
		return
	}
	flags := ""
	if len(places) > 0 {
		flags = places[0].flags
	}
	s.uninstall()
	s.add(s.entry.handler(flags))
}

// update leaves a handler alone if only its layout differs.
func (s settings) update(old *hujson.Value, wanted handler) {
	var has handler
	if err := json.Unmarshal(old.Pack(), &has); err != nil || has != wanted {
		old.Value = s.encode(wanted, old.BeforeExtra)
	}
}

func (s settings) add(h handler) {
	wiring := s.entry.agent.wiring
	ours := group{Matcher: wiring.matcher, Handlers: []handler{h}}
	groups := s.root.Find("/" + hooksKey + "/" + wiring.event)
	switch {
	case groups != nil:
		s.addElement(arrayOf(groups), groupsDepth, ours)
	case s.root.Find("/"+hooksKey) != nil:
		s.addMember(s.events(), eventsDepth, wiring.event, []group{ours})
	default:
		s.addMember(s.top(), topDepth, hooksKey, map[string][]group{wiring.event: {ours}})
	}
}

func (s settings) uninstall() { s.removeAllBut(nil) }

// removeAllBut removes our handlers, and each container that this leaves empty.
func (s settings) removeAllBut(kept hujson.ValueTrimmed) {
	handlerGoes := func(handler hujson.Value) bool {
		_, ours := s.entry.recognise(handler.Pack())
		return ours && handler.Value != kept
	}
	groupGoes := func(group hujson.Value) bool { return removeElements(handlersOf(group), handlerGoes) }
	eventGoes := func(event hujson.ObjectMember) bool { return removeElements(arrayOf(&event.Value), groupGoes) }
	if emptied := removeMembers(s.events(), eventGoes); emptied {
		removeMembers(s.top(), func(member hujson.ObjectMember) bool { return nameOf(member) == hooksKey })
	}
}
