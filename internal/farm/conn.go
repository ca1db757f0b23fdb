package farm

import (
	"cmp"
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"io/fs"
	"net"
	"net/url"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/jetstream"
	"github.com/nats-io/nkeys"
)

// Access says how to reach a server. With no token, user or credentials, a client uses the secret of this
// user's own server on loopback, if that is what the URL names.
type Access struct {
	URL            string // or several, with commas between them
	Token          string
	User, Password string
	Credentials    string // a NATS credentials file
	TLS            TLS
	// Patience is how long to wait for a server that cannot be reached yet.
	Patience time.Duration

	pingInterval time.Duration // lease, unless a test shortens it
}

// A Conn is a connection to a server. It reconnects by itself.
type Conn struct {
	// Address is the server's, without any credentials.
	Address string
	nats    *nats.Conn
	js      jetstream.JetStream
	note    func(string)
	// up and down pace the objects that are sent and fetched.
	up, down window

	mutex sync.Mutex
	// session ends when the connection is next lost or regained, since no answer to an earlier request will then come.
	session    context.Context
	endSession context.CancelFunc
}

// ErrAddress is for a URL that cannot be read. It does not repeat the URL, which may hold a password.
var ErrAddress = errors.New("the server's address is not a URL such as nats://hub:4222")

func hostNames(urls string) (string, error) {
	var hosts []string
	for text := range strings.SplitSeq(urls, ",") {
		if text = strings.TrimSpace(text); !strings.Contains(text, "://") {
			text = "nats://" + text
		}
		u, err := url.Parse(text)
		// An @ further on is the end of a password with a slash in it, whose start was taken for the host.
		if err != nil || u.Hostname() == "" || strings.Contains(u.Path+u.RawQuery+u.Fragment, "@") {
			return "", ErrAddress
		}
		hosts = append(hosts, u.Host)
	}
	return strings.Join(hosts, ","), nil
}

// Connect reaches a server, and makes the farm's streams there if need be. Whatever the user should know
// from then on goes to note, from any goroutine.
func Connect(ctx context.Context, access Access, note func(string)) (_ *Conn, err error) {
	c := &Conn{note: note}
	if c.Address, err = hostNames(access.URL); err != nil {
		return nil, err
	}
	c.session, c.endSession = context.WithCancel(context.Background())
	ping := cmp.Or(access.pingInterval, lease)
	c.up.target, c.down.target = ping/10, ping/10
	options := []nats.Option{
		nats.Name("welkin"), nats.UserInfo(access.User, access.Password), nats.Timeout(lease),
		nats.MaxReconnects(-1), nats.ReconnectWait(heartbeat / 4), nats.PingInterval(ping), nats.IgnoreAuthErrorAbort(),
		// Messages are not buffered while disconnected, since they would be out of date when they were sent.
		nats.ReconnectBufSize(-1), nats.NoCallbacksAfterClientClose(),
		nats.DisconnectErrHandler(func(*nats.Conn, error) { c.changed("lost %s; waiting for it to come back") }),
		nats.ReconnectHandler(func(*nats.Conn) { c.changed("%s is back") }),
		nats.ErrorHandler(func(_ *nats.Conn, _ *nats.Subscription, err error) {
			if errors.Is(err, nats.ErrPermissionViolation) { // Every other error also makes a request fail.
				note(err.Error())
			}
		}),
	}
	local := newLocalDialer(c.Address)
	if access.Token+access.User+access.Password+access.Credentials == "" && !strings.Contains(access.URL, "@") {
		options = append(options, nats.SkipHostLookup(), nats.SetCustomDialer(local), nats.TokenHandler(local.token))
	} else {
		options = append(options, nats.Token(access.Token))
	}
	if access.Credentials != "" {
		options = append(options, nats.UserCredentials(access.Credentials))
	}
	if access.TLS != (TLS{}) {
		config, err := access.TLS.config()
		if err != nil {
			return nil, err
		}
		options = append(options, nats.Secure(config))
	}
	if err := c.waitForServer(ctx, access, options, local); err != nil {
		return nil, err
	}
	return c, nil
}

// waitForServer tries to connect until it succeeds, the patience runs out, or waiting cannot help.
func (c *Conn) waitForServer(ctx context.Context, access Access, options []nats.Option, local *localDialer) error {
	// A server listens for a moment before it has written its secret, so a local refusal may not last.
	const secretDelay = lease / 2
	notRefused := time.Now()
	for began, told := time.Now(), ""; ; {
		err := c.open(ctx, access.URL, options)
		if err == nil {
			return nil
		}
		waited, refused := time.Since(began), errors.Is(err, nats.ErrAuthorization)
		if !refused {
			notRefused = time.Now()
		}
		switch {
		case ctx.Err() != nil:
			return ctx.Err()
		case refused && (!local.reachedLoopback() || waited >= access.Patience || time.Since(notRefused) > secretDelay):
			return fmt.Errorf("the farm at %s wants other credentials; see welkin farm --help", c.Address)
		case isMisconfigured(err) || waited >= access.Patience:
			return fmt.Errorf("cannot reach the farm at %s: %w", c.Address, err)
		}
		if reason := reasonOf(err); waited > heartbeat && reason != told {
			told = reason
			c.notef("waiting for a server at %s: %s", c.Address, reason)
		}
		// The pause grows to a second, so that a long wait does not flood a name server.
		if !sleep(ctx, min(heartbeat/8+waited/16, heartbeat)) {
			return ctx.Err()
		}
	}
}

var errNoServer = errors.New("nothing is listening there; start a server with: welkin farm serve")

// open makes one attempt to connect and to create the streams.
func (c *Conn) open(ctx context.Context, url string, options []nats.Option) (err error) {
	if c.nats, err = nats.Connect(url, options...); errors.Is(err, nats.ErrNoServers) {
		return errNoServer
	} else if err != nil {
		return err
	}
	if c.js, err = jetstream.New(c.nats, jetstream.WithDefaultTimeout(lease)); err == nil {
		err = c.createStreams(ctx)
	}
	if err != nil {
		c.Close()
		return fmt.Errorf("cannot use JetStream: %w", err)
	}
	return nil
}

// isMisconfigured reports whether a failure to connect comes from the client's credentials or certificates.
// Any other may pass: a name that does not resolve yet, a network that is down, a proxy that hangs up, a
// server that is full, or a cluster with no leader.
func isMisconfigured(err error) bool {
	if op, ok := errors.AsType[*net.OpError](err); ok && op.Op == "remote error" { // The server sent a TLS alert.
		return true
	}
	return errors.As(err, new(*tls.CertificateVerificationError)) || errors.As(err, new(*fs.PathError)) || errors.As(err, new(*net.AddrError)) ||
		slices.ContainsFunc([]error{
			nats.ErrSecureConnWanted, nats.ErrAuthExpired, nats.ErrAuthRevoked, nats.ErrAccountAuthExpired, nkeys.ErrNoSeedFound,
		}, func(target error) bool { return errors.Is(err, target) })
}

// reasonOf describes a failure without the port numbers that differ at each attempt.
func reasonOf(err error) string {
	if dns, ok := errors.AsType[*net.DNSError](err); ok && dns.IsNotFound {
		return dns.Err
	} else if ok {
		return "its name cannot be looked up"
	} else if op, ok := errors.AsType[*net.OpError](err); ok {
		return op.Err.Error()
	}
	return err.Error()
}

// Close ends the connection.
func (c *Conn) Close() { c.nats.Close() }

func (c *Conn) notef(format string, args ...any) {
	text := fmt.Sprintf(format, args...)
	sanitize(&text)
	c.note(text)
}

func (c *Conn) changed(news string) {
	c.notef(news, c.Address)
	c.mutex.Lock()
	defer c.mutex.Unlock()
	c.endSession()
	c.session, c.endSession = context.WithCancel(context.Background())
}
