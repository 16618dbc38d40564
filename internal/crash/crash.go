// Package crash turns a panic, in any of kindgen's goroutines, into a short error that a user can report.
package crash

import (
	"fmt"
	"path"
	"runtime"
	"strings"

	"github.com/hashicorp/hcl/v2"

	"github.com/kindgen/kindgen/internal/version"
)

const (
	maxFrames     = 8
	maxValueRunes = 500
)

// Panic is a panic that was caught. Passed to panic again, in another goroutine, it still tells where it began.
type Panic struct {
	value  string
	frames []string
}

// Error returns the panic's value, and the calls that led to it.
func (p *Panic) Error() string {
	return "panic: " + p.value + "\n    " + strings.Join(p.frames, "\n    ")
}

// Diagnostic returns the error that the user is shown.
func (p *Panic) Diagnostic() *hcl.Diagnostic {
	return &hcl.Diagnostic{Severity: hcl.DiagError, Summary: "Internal error", Detail: fmt.Sprintf(
		"kindgen stopped at an internal error, which is a bug in kindgen. Please report it at https://%s/issues, with the command, the config and these lines:\n\n  kindgen %s, %s, %s/%s\n  %v",
		version.Module, version.String(), runtime.Version(), runtime.GOOS, runtime.GOARCH, p)}
}

// Catch calls do, and returns its panic if it has one.
func Catch(do func()) (p *Panic) {
	defer func() {
		if value := recover(); value != nil {
			p = describe(value)
		}
	}()
	do()
	return nil
}

// Recover ends a panic, and adds it to a function's named result. It must be deferred itself:
//
//	defer crash.Recover(&diags)
func Recover(diags *hcl.Diagnostics) {
	if value := recover(); value != nil {
		*diags = append(*diags, describe(value).Diagnostic())
	}
}

// describe must be called by the deferred function that recovered, while the calls that panicked are on the stack.
func describe(value any) *Panic {
	if p, ok := value.(*Panic); ok {
		return p
	}
	p := &Panic{value: fmt.Sprintf("%.*s", maxValueRunes, fmt.Sprint(value))}
	callers := make([]uintptr, 64)
	// This skips Callers, describe and the deferred function.
	frames := runtime.CallersFrames(callers[:runtime.Callers(3, callers)])
	for more := true; more && len(p.frames) < maxFrames; {
		var f runtime.Frame
		if f, more = frames.Next(); !strings.HasPrefix(f.Function, "runtime.") {
			p.frames = append(p.frames, fmt.Sprintf("%s (%s:%d)", path.Base(f.Function), path.Base(f.File), f.Line))
		}
	}
	return p
}
