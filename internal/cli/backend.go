package cli

import (
	"context"
	"errors"
	"io"
	"log/slog"
	"net"
	"net/http"
	"runtime"
	"time"

	"github.com/dustin/go-humanize"
	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/collectors"
	"github.com/prometheus/client_golang/prometheus/promhttp"

	"ergmlab/internal/common/badinput"
	"ergmlab/internal/server/jobs"
	"ergmlab/internal/server/store"
)

const siteGroup = "Running a site"

// maxWorkers keeps every lane within what River allows.
const maxWorkers = 1000

// byteSize is a flag such as 500MB or 4GiB.
type byteSize int64

func (b *byteSize) UnmarshalText(text []byte) error {
	size, err := humanize.ParseBytes(string(text))
	if *b = byteSize(size); err != nil || *b <= 0 {
		return badinput.Errorf("%q is not a size such as 500MB or 4GB", text)
	}
	return nil
}

type databaseFlags struct {
	Data        string `env:"ERGMLAB_DATA" default:"ergmlab-data" placeholder:"DIR" help:"The folder of the embedded database. Default: ergmlab-data."`
	DatabaseURL string `env:"ERGMLAB_DATABASE_URL" placeholder:"URL" help:"Use this PostgreSQL database instead of the embedded one."`
}

func (f databaseFlags) config() store.Config { return store.Config{Dir: f.Data, URL: f.DatabaseURL} }

type backendFlags struct {
	Workers *int `placeholder:"N" help:"How many long analyses run at once; shorter ones have places of their own. A server with 0 leaves them to other machines. Default: half the cores."`

	MaxTime   time.Duration `group:"Limits" default:"6h" help:"The longest analysis, by its forecast and then by the clock."`
	MaxMemory byteSize      `group:"Limits" default:"4GB" help:"The most memory that an analysis may be forecast to need."`
	MaxStored byteSize      `group:"Limits" default:"20GB" help:"The most that uploads and results may take together. One person's uploads get a tenth."`
	MaxQueue  int           `group:"Limits" default:"1000" help:"The most unfinished analyses on the site."`
	MaxShare  int           `group:"Limits" default:"32" help:"The most unfinished analyses of one browser or token."`

	LogFormat   string     `group:"Monitoring" enum:"text,json" default:"text" help:"Log as text or json."`
	LogLevel    slog.Level `group:"Monitoring" default:"info" help:"Log from this level up: debug, info, warn or error."`
	MetricsAddr string     `group:"Monitoring" placeholder:"HOST:PORT" help:"Serve Prometheus metrics at this address, to anyone who can reach it."`
}

func (f backendFlags) logger(to io.Writer) *slog.Logger {
	options := &slog.HandlerOptions{Level: f.LogLevel}
	if f.LogFormat == "json" {
		return slog.New(slog.NewJSONHandler(to, options))
	}
	return slog.New(slog.NewTextHandler(to, options))
}

func (f backendFlags) queueConfig() (jobs.Config, error) {
	config := jobs.Config{Cores: runtime.GOMAXPROCS(0), Limits: jobs.Limits{
		Time: f.MaxTime, MemoryBytes: int64(f.MaxMemory), Queue: f.MaxQueue, Share: f.MaxShare,
	}}
	if config.Workers = max(1, config.Cores/2); f.Workers != nil {
		config.Workers = *f.Workers
	}
	switch {
	case config.Workers < 0 || config.Workers > maxWorkers:
		return config, badinput.Errorf("--workers must be from 0 to %d", maxWorkers)
	case f.MaxTime <= 0 || f.MaxQueue <= 0 || f.MaxShare <= 0:
		return config, badinput.Errorf("--max-time, --max-queue and --max-share must be above zero")
	}
	return config, nil
}

// backend is what serve and worker have in common.
type backend struct {
	log     *slog.Logger
	metrics *prometheus.Registry
	store   *store.Store
	queue   *jobs.Queue
}

// withBackend opens the database and works on runs for as long as use lasts, then drains.
func withBackend(ctx context.Context, database store.Config, flags backendFlags, to console, use func(backend) error) (err error) {
	config, err := flags.queueConfig()
	if err != nil {
		return err
	}
	if config.Workers == 0 && database.URL == "" {
		return badinput.Errorf("with --workers 0 nothing would ever run, as only --database-url lets other machines work")
	}
	if database.URL == "" {
		lock, err := store.LockFolder(database.Dir)
		if err != nil {
			return err
		}
		defer lock.Close()
	}
	b := backend{log: flags.logger(to.log), metrics: prometheus.NewRegistry()}
	b.metrics.MustRegister(collectors.NewGoCollector(), collectors.NewProcessCollector(collectors.ProcessCollectorOpts{}))
	if flags.MetricsAddr != "" {
		listener, err := net.Listen("tcp", flags.MetricsAddr)
		if err != nil {
			return err
		}
		server := &http.Server{Handler: promhttp.HandlerFor(b.metrics, promhttp.HandlerOpts{}), ReadHeaderTimeout: headerTime}
		defer server.Close()
		go server.Serve(listener) //nolint:errcheck // it ends with Close
	}
	database.MaxBytes = int64(flags.MaxStored)
	if b.store, err = store.Open(ctx, database); err != nil {
		return err
	}
	defer func() { err = errors.Join(err, b.store.Close()) }()
	config.Log, config.Metrics = b.log, b.metrics
	if b.queue, err = jobs.Open(ctx, b.store, config); err != nil {
		return err
	}
	// Go's scheduler would make each step of a request or a heartbeat queue behind busy
	// chains. With spare threads the system's scheduler decides, and it favours who waits.
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(4*config.Cores + 4))
	b.queue.Start(ctx)
	return errors.Join(use(b), b.queue.Stop())
}

func workerCommand() command {
	flags := new(struct {
		DatabaseURL string `required:"" env:"ERGMLAB_DATABASE_URL" placeholder:"URL" help:"The site's PostgreSQL database."`
		backendFlags
	})
	return command{name: "worker", help: "Run a site's analyses on this machine.", group: siteGroup, flags: flags,
		run: func(ctx context.Context, to console) error {
			if flags.DatabaseURL == "" || flags.Workers != nil && *flags.Workers == 0 {
				return badinput.Errorf("a worker needs a --database-url, and --workers of 1 or more")
			}
			return withBackend(ctx, store.Config{URL: flags.DatabaseURL}, flags.backendFlags, to, func(b backend) error {
				b.log.Info("working")
				<-ctx.Done()
				b.log.Info("draining")
				return nil
			})
		}}
}

func backupCommand() command {
	flags := new(struct {
		File string `arg:"" help:"The new file to write."`
		databaseFlags
	})
	return command{name: "backup", help: "Copy a site's database, even while it is serving.", group: siteGroup, flags: flags,
		run: func(ctx context.Context, _ console) error {
			return store.Backup(ctx, flags.config(), flags.File)
		}}
}
