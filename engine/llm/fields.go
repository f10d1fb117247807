package llm

import (
	"bytes"
	"encoding/json"
	"io"
	"net/http"
)

// fields are values to set in a JSON object. One of type elements goes into the list
// that is already there.
type fields map[string]any

// elements are fields to set in the objects of a JSON list, by position.
type elements map[int]fields

// addToEach notes what is missing from any of a list's objects.
func (f fields) addToEach(list string, length int, missingFrom func(i int) fields) {
	each := elements{}
	for i := range length {
		if missing := missingFrom(i); len(missing) > 0 {
			each[i] = missing
		}
	}
	if len(each) > 0 {
		f[list] = each
	}
}

func (f fields) addToBody(req *http.Request) error {
	if len(f) == 0 {
		return nil
	}
	body, err := io.ReadAll(req.Body)
	if err != nil {
		return err
	}
	body, err = f.addTo(body)
	if err != nil {
		return err
	}
	req.ContentLength = int64(len(body))
	req.Body = io.NopCloser(bytes.NewReader(body))
	req.GetBody = func() (io.ReadCloser, error) { return io.NopCloser(bytes.NewReader(body)), nil }
	return nil
}

// addTo keeps the object's other values raw, because a model writes a schema's properties in their order.
func (f fields) addTo(data json.RawMessage) (json.RawMessage, error) {
	var object map[string]json.RawMessage
	err := json.Unmarshal(data, &object)
	if err != nil {
		return nil, err
	}
	for name, value := range f {
		if each, ok := value.(elements); ok {
			object[name], err = each.addTo(object[name])
		} else {
			object[name], err = json.Marshal(value)
		}
		if err != nil {
			return nil, err
		}
	}
	return json.Marshal(object)
}

func (e elements) addTo(data json.RawMessage) (json.RawMessage, error) {
	var list []json.RawMessage
	err := json.Unmarshal(data, &list)
	if err != nil {
		return nil, err
	}
	for i, missing := range e {
		list[i], err = missing.addTo(list[i])
		if err != nil {
			return nil, err
		}
	}
	return json.Marshal(list)
}
