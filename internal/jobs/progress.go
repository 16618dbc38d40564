package jobs

import (
	"context"
	"sync"
)

// Progress is how far a run has come.
type Progress struct {
	mu          sync.Mutex
	stage       string
	done, total int
}

type progressKey struct{}

// WithProgress returns a context whose stages and jobs are recorded in p.
func WithProgress(ctx context.Context, p *Progress) context.Context {
	return context.WithValue(ctx, progressKey{}, p)
}

// update changes the progress of a context, if it has one.
func update(ctx context.Context, change func(*Progress)) {
	if p, ok := ctx.Value(progressKey{}).(*Progress); ok {
		p.mu.Lock()
		defer p.mu.Unlock()
		change(p)
	}
}

// Stage says what the jobs from now on are for.
func Stage(ctx context.Context, name string) {
	update(ctx, func(p *Progress) { p.stage, p.done, p.total = name, 0, 0 })
}

// Now returns the stage, and how many of its jobs are done.
func (p *Progress) Now() (stage string, done, total int) {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.stage, p.done, p.total
}
