package static

import (
	"compress/gzip"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
)

func TestOnlyThisVersionIsCachedForGood(t *testing.T) {
	for address, lasting := range map[string]bool{Address("js/site.js"): true, Prefix + "older/js/site.js": false} {
		request, answer := httptest.NewRequest(http.MethodGet, address, nil), httptest.NewRecorder()
		request.Header.Set("Accept-Encoding", "gzip")
		Serve(answer, request)
		unzipped, err := gzip.NewReader(answer.Body)
		if err != nil {
			t.Fatal(err)
		}
		if content, _ := io.ReadAll(unzipped); len(content) == 0 || string(content) != Text("js/site.js") {
			t.Errorf("%s is not the script", address)
		}
		if caching := answer.Header().Get("Cache-Control"); strings.Contains(caching, "immutable") != lasting {
			t.Errorf("%s is cached as %q", address, caching)
		}
	}
}
