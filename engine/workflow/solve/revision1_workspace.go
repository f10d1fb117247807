package solve

import (
	"context"

	"gatehouse/engine"
	"gatehouse/engine/internal/workcopy"
)

// inPlace1 is revision 1's workspace. It is the operator's tree even with a sandbox, and
// looks for a sandbox anew at each command.
type inPlace1 struct {
	*inPlace
	// copy is nil until a command needs it, and looked is true once this process knows noSandbox.
	copy   *workcopy.Copy
	looked bool
}

func openWorkspace1(at site) (workspace, error) {
	w, err := openInPlace(at, "")
	if err != nil {
		return nil, err
	}
	return &inPlace1{inPlace: w}, nil
}

func (w *inPlace1) whyNoSandbox(key string) (string, error) {
	return engine.Step(w.run, key+"/sandbox", func(ctx context.Context) (string, error) {
		if !w.looked {
			w.noSandbox = lookForSandbox(ctx)
			w.looked = true
		}
		return w.noSandbox, ctx.Err()
	})
}

func (w *inPlace1) check(c command) (ran, error) {
	if !c.boxed {
		return w.inPlace.check(c)
	}
	return w.onCopy(c.key, func(ctx context.Context) (touched[ran], error) { return w.checkBoxed(ctx, w.copy, c) })
}

func (w *inPlace1) try(c command, veto func(file string) string) (ran, error) {
	if !c.boxed {
		return w.inPlace.try(c, veto)
	}
	return w.onCopy(c.key, func(ctx context.Context) (touched[ran], error) { return w.tryBoxed(ctx, w.copy, c, veto) })
}

// onCopy keeps a sandboxed command off the operator's tree, so that its changes can be told from theirs.
func (w *inPlace1) onCopy(key string, do func(context.Context) (touched[ran], error)) (ran, error) {
	return written(w.inPlace, key, func(ctx context.Context) (t touched[ran], err error) {
		if w.copy == nil {
			if w.copy, err = w.newCopy(); err != nil {
				return t, err
			}
		}
		return do(ctx)
	})
}

func (w *inPlace1) undo(key string, to mark) (undone, error) {
	if w.copy != nil {
		w.copy.Spoil()
	}
	return w.inPlace.undo(key, to)
}

func (w *inPlace1) leave() {
	w.inPlace.leave()
	if w.copy != nil {
		w.copy.Remove()
	}
}
