package web

// The progress socket is GET /api/v1/analyses/ID/socket. The client sends nothing. The
// server sends a JSON text message at once and after each change, at most five a second:
//
//	{"state": "running",     // or "queued", "done", "failed", "cancelled"
//	 "queue_place": 3,       // from 1; only while queued
//	 "stage": "Sampling",
//	 "fraction": 0.4,        // of the work, from 0 to 1
//	 "seconds_left": 12.5,   // null while unknown
//	 "html": "<div>..."}     // all this with the live figures, as the run's page shows it
//
// Each message is complete, so a slow or late client needs only the newest. After "done",
// "failed" or "cancelled" the server closes with status 1000, and the client should load
// the page again, as it should after 4404, which means that the run is deleted or private.
// After any other close the run may well go on, and the client should connect again.

import (
	"context"
	"encoding/json"
	"errors"
	"strings"
	"sync"
	"time"

	"github.com/labstack/echo/v4"
	"nhooyr.io/websocket"

	"ergmlab/internal/common/parallel"
	"ergmlab/internal/server/site"
	"ergmlab/views"
)

const (
	socketWriteTime                      = 20 * time.Second
	socketLinger                         = time.Second
	socketPing                           = 25 * time.Second
	statusNotFound  websocket.StatusCode = 4404
)

type socketMessage struct {
	progressBody
	HTML string `json:"html"`
}

func encodeProgress(progress site.Progress) []byte {
	var html strings.Builder
	if views.Progress(progress).Render(context.Background(), &html) != nil {
		html.Reset() // The state must get through even if a figure cannot.
	}
	encoded, _ := json.Marshal(socketMessage{progressBodyOf(progress), html.String()}) // Its numbers came from JSON.
	return encoded
}

func (s *Server) socket(c echo.Context) error {
	// refuseForeign has checked the origin, and unlike the library it knows the public URL.
	connection, err := websocket.Accept(c.Response(), c.Request(), &websocket.AcceptOptions{InsecureSkipVerify: true})
	if err != nil {
		return nil // Accept has answered
	}
	defer connection.CloseNow() //nolint:errcheck // the client may be gone
	ctx := connection.CloseRead(context.Background())
	audience, err := s.site.Audience(ctx, viewerOf(c), c.Param("id"))
	if err != nil {
		connection.Close(s.closingFor(ctx, err), "")
		return nil
	}
	watched, leave := s.watch(feedKey{c.Param("id"), audience})
	defer leave()
	if status := relay(ctx, connection, watched); status != 0 {
		connection.Close(status, "")
	}
	return nil
}

// relay returns the status with which to close, or 0 if the client is gone.
func relay(ctx context.Context, connection *websocket.Conn, watched *feed) websocket.StatusCode {
	for {
		latest := watched.latest()
		writing, stop := context.WithTimeout(ctx, socketWriteTime)
		var err error
		if latest.message != nil {
			err = connection.Write(writing, websocket.MessageText, latest.message)
		}
		stop()
		switch {
		case err != nil:
			return 0
		case latest.next == nil:
			// A page hangs up by itself. If we close first, the library also answers the
			// page's close frame, which browsers report as an error.
			select {
			case <-ctx.Done():
				return 0
			case <-time.After(socketLinger):
				return latest.closing
			}
		}
		select {
		case <-ctx.Done():
			return 0
		case <-latest.next:
		case <-time.After(socketPing): // repeating a message keeps proxies from hanging up
		}
	}
}

// feeds reads and encodes each watched run once for each audience, however many watch it.
type feeds struct {
	sync.Mutex
	byRun map[feedKey]*feed
}

type feedKey struct {
	run      string
	audience site.Viewer
}

type feed struct {
	watchers int // guarded by feeds
	stop     context.CancelFunc

	mutex sync.Mutex
	frame frame
}

// frame is a message, and either a channel that closes when there is a newer one or the
// status that ends the feed.
type frame struct {
	message []byte
	next    chan struct{}
	closing websocket.StatusCode
}

func (f *feed) latest() frame {
	f.mutex.Lock()
	defer f.mutex.Unlock()
	return f.frame
}

func (f *feed) publish(next frame) {
	f.mutex.Lock()
	defer f.mutex.Unlock()
	close(f.frame.next)
	f.frame = next
}

func (s *Server) watch(key feedKey) (watched *feed, leave func()) {
	s.feeds.Lock()
	defer s.feeds.Unlock()
	if s.feeds.byRun == nil {
		s.feeds.byRun = map[feedKey]*feed{}
	}
	// A feed that has ended may be of a run that has since been started again.
	watched = s.feeds.byRun[key]
	if watched == nil || watched.latest().next == nil {
		ctx, stop := context.WithCancel(s.open)
		watched = &feed{stop: stop, frame: frame{next: make(chan struct{})}}
		s.feeds.byRun[key] = watched
		go s.fill(ctx, key, watched)
	}
	watched.watchers++
	return watched, func() {
		s.feeds.Lock()
		defer s.feeds.Unlock()
		watched.watchers--
		if watched.watchers == 0 {
			watched.stop()
			if s.feeds.byRun[key] == watched {
				delete(s.feeds.byRun, key)
			}
		}
	}
}

func (s *Server) fill(ctx context.Context, key feedKey, watched *feed) {
	var last frame
	err := parallel.Each(ctx, 1, 1, func(int) error {
		return s.site.Follow(ctx, key.audience, key.run, func(progress site.Progress) {
			if message := encodeProgress(progress); progress.State.Active() {
				watched.publish(frame{message: message, next: make(chan struct{})})
			} else {
				last.message = message
			}
		})
	})
	last.closing = s.closingFor(ctx, err)
	watched.publish(last)
}

func (s *Server) closingFor(ctx context.Context, err error) websocket.StatusCode {
	switch {
	case errors.Is(err, site.ErrNotFound):
		return statusNotFound
	case ctx.Err() != nil:
		return websocket.StatusServiceRestart
	case err != nil:
		s.config.Log.Error("following a run", "error", err)
		return websocket.StatusInternalError
	default:
		return websocket.StatusNormalClosure
	}
}
