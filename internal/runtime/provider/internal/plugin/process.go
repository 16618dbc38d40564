// Package plugin runs Terraform plugins, and talks to them over protocol 5 or 6.
package plugin

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"runtime"
	"slices"
	"strings"
	"sync/atomic"
	"syscall"
	"time"

	"github.com/hashicorp/go-hclog"
	goplugin "github.com/hashicorp/go-plugin"
	"github.com/zclconf/go-cty/cty"
	"google.golang.org/grpc"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"
)

// terraformVersion is what plugins are told that they run under. It is the first that has write-only attributes.
const terraformVersion = "1.11.0"

// process is a running plugin.
type process struct {
	*description
	client     *goplugin.Client
	command    *exec.Cmd
	connection *grpc.ClientConn
	protocol   int
	socket     string
	lastWords  lastWords
	observe    Observer
	// stopped says that it was told to stop its calls, after which it takes no new one.
	stopped atomic.Bool
	ended   chan struct{}
}

// bareConnection has go-plugin hand over the connection and nothing else.
type bareConnection struct {
	goplugin.NetRPCUnsupportedPlugin
}

func (bareConnection) GRPCServer(*goplugin.GRPCBroker, *grpc.Server) error {
	return errors.ErrUnsupported
}

func (bareConnection) GRPCClient(_ context.Context, _ *goplugin.GRPCBroker, connection *grpc.ClientConn) (any, error) {
	return connection, nil
}

// environment returns this process's variables, with the plugin's logs turned off. They cost much time, and hold secrets.
// An isolated plugin gets only the folder for its socket.
func environment(name string, isolated bool) []string {
	env := slices.DeleteFunc(os.Environ(), func(pair string) bool {
		return isolated && !strings.HasPrefix(pair, "TMPDIR=") || strings.HasPrefix(pair, "TF_LOG") || strings.HasPrefix(pair, "TF_ACC_LOG")
	})
	for _, logger := range []string{"SDK", "SDK_PROTO", "SDK_FRAMEWORK", "SDK_HELPER_SCHEMA", "SDK_MUX", "PROVIDER", "PROVIDER_" + strings.ToUpper(strings.ReplaceAll(name, "-", "_"))} {
		env = append(env, "TF_LOG_"+logger+"=off")
	}
	return env
}

// processAttributes, on Linux, have a plugin killed when this process dies, and keep from it the signals that are sent to
// this process's group, which would cut a drain short.
var processAttributes *syscall.SysProcAttr

// start starts the plugin in a file.
func start(file string, env []string, observe Observer) (*process, error) {
	p := &process{command: exec.Command(file), observe: observe, ended: make(chan struct{})}
	p.command.Env, p.command.SysProcAttr = env, processAttributes
	plugins := goplugin.PluginSet{"provider": bareConnection{}}
	p.client = goplugin.NewClient(&goplugin.ClientConfig{
		HandshakeConfig: goplugin.HandshakeConfig{
			MagicCookieKey: "TF_PLUGIN_MAGIC_COOKIE", MagicCookieValue: "d602bf8f470bc67ca7faa0386276bbdd4330efaf76d1a219cb4d6991ca9872b2",
		},
		VersionedPlugins: map[int]goplugin.PluginSet{5: plugins, 6: plugins}, AllowedProtocols: []goplugin.Protocol{goplugin.ProtocolGRPC},
		Cmd: p.command, SkipHostEnv: true, AutoMTLS: true, Logger: hclog.NewNullLogger(), Stderr: &p.lastWords,
	})
	started := make(chan error)
	go func() {
		// Linux ties the plugin to the thread that starts it, so that thread must live as long.
		runtime.LockOSThread()
		defer runtime.UnlockOSThread()
		started <- p.connect()
		<-p.ended
	}()
	if err := <-started; err != nil {
		p.kill()
		return nil, fmt.Errorf("starting the plugin %s: %w", file, err)
	}
	return p, nil
}

func (p *process) connect() error {
	client, err := p.client.Client()
	if err != nil {
		return err
	}
	p.connection, p.protocol = client.(*goplugin.GRPCClient).Conn, p.client.NegotiatedVersion()
	if address := p.client.ReattachConfig().Addr; address.Network() == "unix" {
		p.socket = address.String()
	}
	return nil
}

// configure gives the plugin its settings.
func (p *process) configure(ctx context.Context, settings cty.Value) error {
	validate, configure := p.newCall("ValidateProviderConfig"), p.newCall("ConfigureProvider")
	configure.setText("terraform_version", terraformVersion)
	for _, c := range []call{validate, configure} {
		if err := c.setValue("config", p.settings.Complete(settings), p.settings.Type); err != nil {
			return err
		}
		if _, err := c.send(ctx); err != nil {
			return err
		}
	}
	return nil
}

// usable returns an error if a call would certainly not be carried out.
func (p *process) usable() error {
	if p.stopped.Load() || p.client.Exited() {
		return errors.New("the plugin has stopped, and was sent nothing")
	}
	return nil
}

// unanswered explains why a call has no response.
func (p *process) unanswered(ctx context.Context, err error) error {
	if ctx.Err() != nil {
		return fmt.Errorf("%w: %w", ErrNoAnswer, ctx.Err())
	}
	// The connection breaks a moment before the process is seen to be gone.
	for i := 0; i < 100 && status.Code(err) == codes.Unavailable && !p.client.Exited(); i++ {
		time.Sleep(10 * time.Millisecond)
	}
	if !p.client.Exited() {
		return fmt.Errorf("%w: %s", ErrNoAnswer, status.Convert(err).Message())
	}
	why := p.command.ProcessState.String()
	if line := p.lastWords.line.Load(); line != nil {
		why = *line
	}
	return fmt.Errorf("%w: %w (%s)", ErrNoAnswer, ErrCrashed, why)
}

// stop tells the plugin to end its calls, and to answer them with what it has.
func (p *process) stop(patience time.Duration) {
	if p.stopped.CompareAndSwap(false, true) {
		ctx, cancel := context.WithTimeout(context.Background(), patience)
		defer cancel()
		_, _ = p.newCall("StopProvider").send(ctx) // one that does not stop is killed
	}
}

// kill ends the process. It must be called once.
func (p *process) kill() {
	p.client.Kill()
	if p.socket != "" {
		_ = os.Remove(p.socket) // a plugin that ended in peace has removed it
	}
	close(p.ended)
}

// memory returns the bytes that the process has in memory, or 0 on a system with no /proc.
func (p *process) memory() int {
	var size, resident int
	text, _ := os.ReadFile(fmt.Sprintf("/proc/%d/statm", p.command.Process.Pid))
	_, _ = fmt.Sscan(string(text), &size, &resident)
	return resident * os.Getpagesize()
}

// lastWords keeps the line in which a plugin says why it dies. The rest of its output is dropped, since it may hold secrets.
type lastWords struct{ line atomic.Pointer[string] }

func (w *lastWords) Write(line []byte) (int, error) {
	if bytes.HasPrefix(line, []byte("panic: ")) || bytes.HasPrefix(line, []byte("fatal error: ")) {
		w.line.CompareAndSwap(nil, new(strings.TrimSpace(string(line))))
	}
	return len(line), nil
}
