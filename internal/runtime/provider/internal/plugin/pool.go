package plugin

import (
	"context"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"runtime/debug"
	"sync"
	"sync/atomic"
	"time"

	"github.com/kindgen/kindgen/internal/runtime/provider/internal/plan"
)

// Limits say when a process is replaced or stopped.
type Limits struct {
	// Idle is how long it may go unused. Age is how long it is given new work: plugins are written for short runs, and many
	// never renew the tokens that they get at the start.
	Idle, Age time.Duration
	// Growth is how many bytes it may have beyond twice those that it had once it was configured.
	Growth int
	// Patience is how long it has to answer after it was told to stop.
	Patience time.Duration
}

// DefaultLimits leave time, after a drain of 25 seconds, to record the answers within a pod's 30.
var DefaultLimits = Limits{Idle: 2 * time.Minute, Age: 10 * time.Minute, Growth: 128 << 20, Patience: 2 * time.Second}

const (
	// configureTimeout bounds the start of a process, and retryAfter is how long a failed start stands for the next ones.
	configureTimeout = 5 * time.Minute
	retryAfter       = time.Second
)

// Pool runs one process of a plugin for each distinct set of settings.
type Pool struct {
	// Name is the provider's, as in terraform-provider-NAME, and File its executable.
	Name, File string
	// Resources has the types that will be used, each with a function that may mark the fields of its schema.
	Resources map[string]func(*plan.Field)
	Limits    Limits
	// Observe, if set, is told of each call that has ended.
	Observe Observer

	described atomic.Pointer[description]
	killing   sync.WaitGroup

	mutex sync.Mutex
	// current has the entries that are given new work, live all whose process may run, and last the one that each user had.
	current map[[sha256.Size]byte]*entry
	live    map[*entry]bool
	last    map[string]*entry
	closed  bool
}

// Observer is given the method of a call by its name in protocol 6, and the resource that it was about, if any.
type Observer func(method, resource string, took time.Duration, err error)

// entry is a process, or the attempt to start one. The pool's mutex guards the counts and times.
type entry struct {
	key [sha256.Size]byte
	// ready is closed once process or err is set.
	ready   chan struct{}
	process *process
	err     error

	// overdue counts the leases that have given up, and users those for whom it is the last entry.
	leases, overdue, users int
	started, used          time.Time
	firstMemory            int
}

// Request asks for a process.
type Request struct {
	// User names the object. A process is ended when all of its users have gone on to other settings.
	User     string
	Settings map[string]any
	// Apart keeps the object out of the process that the others with these settings share, and Isolated keeps this
	// process's variables from the plugin.
	Apart, Isolated bool
}

// Acquire returns a configured process, which runs at least until it is released.
func (p *Pool) Acquire(ctx context.Context, r Request) (*Lease, error) {
	text, err := json.Marshal(r.Settings)
	if err != nil {
		return nil, errors.New("the settings are not JSON")
	}
	lease := p.lease(sha256.Sum256(fmt.Append(text, r.Apart, r.Isolated)), r)
	if lease == nil {
		return nil, errors.New("the provider is shutting down")
	}
	select {
	case <-lease.ready:
		err = lease.err
	case <-ctx.Done():
		err = ctx.Err()
	}
	if err != nil {
		lease.Release()
		return nil, err
	}
	return lease, nil
}

func (p *Pool) lease(key [sha256.Size]byte, r Request) *Lease {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	if p.closed {
		return nil
	} else if p.current == nil {
		p.current, p.live, p.last = map[[sha256.Size]byte]*entry{}, map[*entry]bool{}, map[string]*entry{}
	}
	if e := p.current[key]; e != nil && p.isSpent(e) {
		p.retire(e)
	}
	e := p.current[key]
	if e == nil {
		e = &entry{key: key, ready: make(chan struct{}), leases: 1}
		p.current[key], p.live[e] = e, true
		go p.start(&Lease{entry: e, pool: p}, r)
	}
	e.leases++
	if before := p.last[r.User]; before != e {
		p.last[r.User] = e
		if e.users++; before != nil {
			if before.users--; before.users == 0 {
				p.retire(before)
			}
		}
	}
	return &Lease{entry: e, pool: p}
}

// start starts and configures the process of an entry, on which it holds a lease meanwhile.
func (p *Pool) start(l *Lease, r Request) {
	defer l.Release()
	started, err := start(p.File, environment(p.Name, r.Isolated), p.Observe)
	p.mutex.Lock()
	l.process = started
	p.mutex.Unlock()
	memory := 0
	if err == nil {
		err, memory = p.configure(started, r.Settings), started.memory()
	}
	p.mutex.Lock()
	defer p.mutex.Unlock()
	l.err, l.started, l.firstMemory = err, time.Now(), memory
	close(l.ready)
}

func (p *Pool) configure(started *process, settings map[string]any) error {
	ctx, cancel := context.WithTimeout(context.Background(), configureTimeout)
	defer cancel()
	if known := p.described.Load(); known == nil || !known.startsAlone {
		described, err := started.describe(ctx, p.Resources)
		if err != nil {
			return err
		}
		if p.described.CompareAndSwap(nil, described) {
			// Reading a large schema leaves more garbage than the provider has otherwise, and the heap would stay that size.
			debug.FreeOSMemory()
		}
	}
	started.description = p.described.Load()
	value, err := started.settings.Decode(settings)
	if err != nil {
		return err
	}
	return started.configure(ctx, value)
}

// Settings returns the schema of the provider's settings, or nil if no process has got that far.
func (p *Pool) Settings() *plan.Field {
	if d := p.described.Load(); d != nil {
		return d.settings
	}
	return nil
}

// isSpent reports whether an entry must not be given new work.
func (p *Pool) isSpent(e *entry) bool {
	switch {
	case e.started.IsZero():
		return false
	case e.err != nil:
		return time.Since(e.started) > retryAfter
	default:
		return e.process.usable() != nil || time.Since(e.started) > p.Limits.Age
	}
}

// retire gives an entry no new work.
func (p *Pool) retire(e *entry) {
	if p.current[e.key] == e {
		delete(p.current, e.key)
	}
	p.settle(e)
}

// settle ends the process of a retired entry once nobody waits for it. A plugin can only be told to stop all of its
// calls, so one that is overdue goes on until the others are done.
func (p *Pool) settle(e *entry) {
	if p.current[e.key] == e || !p.live[e] || e.leases > e.overdue {
		return
	}
	if e.leases > 0 {
		p.interrupt(e)
	} else {
		p.kill(e)
	}
}

// interrupt tells a process to stop its calls, and kills it if they have not all been answered in time.
func (p *Pool) interrupt(e *entry) {
	if e.process == nil {
		return
	}
	go e.process.stop(p.Limits.Patience)
	time.AfterFunc(p.Limits.Patience, func() {
		p.mutex.Lock()
		defer p.mutex.Unlock()
		if p.live[e] {
			_ = e.process.command.Process.Kill() // it may have ended
			p.kill(e)
		}
	})
}

func (p *Pool) kill(e *entry) {
	if delete(p.live, e); e.process != nil {
		p.killing.Go(e.process.kill)
	}
}

// Tidy retires the processes that are idle, old, dead or have grown. It is to be called every few seconds.
func (p *Pool) Tidy() {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	for _, e := range p.current {
		grown := e.firstMemory > 0 && e.process.memory() > 2*e.firstMemory+p.Limits.Growth
		if grown || p.isSpent(e) || e.leases == 0 && time.Since(e.used) > p.Limits.Idle {
			p.retire(e)
		}
	}
}

// Forget drops what the pool knows of a user.
func (p *Pool) Forget(user string) {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	if e := p.last[user]; e != nil {
		e.users--
		delete(p.last, user)
	}
}

// Stop refuses new work, and interrupts the calls that are under way.
func (p *Pool) Stop() {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	p.closed = true
	for e := range p.live {
		if p.retire(e); e.leases > 0 {
			p.interrupt(e)
		}
	}
}

// Close kills what is left after Stop, and waits for the processes to end.
func (p *Pool) Close() {
	p.mutex.Lock()
	for e := range p.live {
		p.kill(e)
	}
	p.mutex.Unlock()
	p.killing.Wait()
}

// Lease is the use of a process.
type Lease struct {
	*entry
	pool             *Pool
	gaveUp, released bool
}

// Resource returns the calls for a type of resource.
func (l *Lease) Resource(name string) (Resource, error) {
	read := l.process.resources[name]
	if read == nil {
		return Resource{}, fmt.Errorf("the plugin %s has no resource %s. Is it the version that the kinds were generated from?", l.pool.File, name)
	}
	schema, err := read()
	return Resource{schema, l}, err
}

// giveUp says that the holder no longer wants its call to go on.
func (l *Lease) giveUp() {
	l.pool.mutex.Lock()
	defer l.pool.mutex.Unlock()
	if !l.released && !l.gaveUp {
		l.gaveUp = true
		l.overdue++
		l.pool.retire(l.entry)
	}
}

// Release ends the lease. It must be called once.
func (l *Lease) Release() {
	l.pool.mutex.Lock()
	defer l.pool.mutex.Unlock()
	if l.released, l.used, l.leases = true, time.Now(), l.leases-1; l.gaveUp {
		l.overdue--
	}
	l.pool.settle(l.entry)
}
