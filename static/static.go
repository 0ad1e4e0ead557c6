// Package static holds the styles and scripts of the site, and its copy of ECharts.
package static

import (
	"bytes"
	"compress/gzip"
	"crypto/sha256"
	"embed"
	"encoding/hex"
	"io/fs"
	"net/http"
	"path"
	"strings"
	"sync"
)

//go:embed assets
var embedded embed.FS

// Prefix starts the address of every asset.
const Prefix = "/static/"

// The system's table of types is not used, since on Windows it can call scripts plain text.
var contentTypes = map[string]string{
	".css": "text/css; charset=utf-8", ".js": "text/javascript; charset=utf-8",
	".svg": "image/svg+xml", ".woff2": "font/woff2", ".txt": "text/plain; charset=utf-8",
}

type asset struct {
	content    []byte
	compressed func() []byte
}

// One checksum covers all assets, so that modules can import each other by relative name.
// It is computed on first use, to spare every command the time.
var loaded = sync.OnceValues(load)

func load() (map[string]asset, string) {
	all, sum := map[string]asset{}, sha256.New()
	err := fs.WalkDir(embedded, "assets", func(name string, _ fs.DirEntry, err error) error {
		if err != nil || contentTypes[path.Ext(name)] == "" {
			return err
		}
		content, err := embedded.ReadFile(name)
		sum.Write(content)
		all[strings.TrimPrefix(name, "assets/")] = asset{content, sync.OnceValue(func() []byte { return compress(content) })}
		return err
	})
	if err != nil {
		panic(err)
	}
	return all, hex.EncodeToString(sum.Sum(nil)[:6])
}

func compress(content []byte) []byte {
	var out bytes.Buffer
	zipper := gzip.NewWriter(&out)
	_, _ = zipper.Write(content) // A buffer takes everything.
	_ = zipper.Close()
	return out.Bytes()
}

// Address is where the site serves an asset, such as "css/base.css".
func Address(name string) string {
	_, checksum := loaded()
	return Prefix + checksum + "/" + name
}

// Text is an asset's content.
func Text(name string) string {
	assets, _ := loaded()
	return string(assets[name].content)
}

// Serve answers a request for an address under Prefix.
func Serve(w http.ResponseWriter, r *http.Request) {
	version, name, _ := strings.Cut(strings.TrimPrefix(r.URL.Path, Prefix), "/")
	assets, checksum := loaded()
	found, ok := assets[name]
	if !ok {
		http.NotFound(w, r)
		return
	}
	header, content := w.Header(), found.content
	header.Set("Content-Type", contentTypes[path.Ext(name)])
	header.Set("Vary", "Accept-Encoding")
	header.Set("Cache-Control", "no-cache")
	if version == checksum {
		header.Set("Cache-Control", "public, max-age=31536000, immutable")
	}
	if strings.Contains(r.Header.Get("Accept-Encoding"), "gzip") {
		header.Set("Content-Encoding", "gzip")
		content = found.compressed()
	}
	_, _ = w.Write(content) // Nobody is left to tell.
}
