package browsertest

import (
	"fmt"
	"log/slog"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"strings"
	"sync"
	"testing"

	"github.com/chromedp/cdproto/network"
	"github.com/chromedp/cdproto/security"
	"github.com/chromedp/chromedp"

	"ergmlab/internal/testenv"
	"ergmlab/web"
)

const classCode = "open-sesame"

// proxiedSite is a class site behind a proxy that ends TLS. accessLog gives the addresses and referrers that the proxy saw.
func proxiedSite(t *testing.T) (s testSite, accessLog func() string) {
	proxy := httptest.NewUnstartedServer(nil)
	public := &url.URL{Scheme: "https", Host: proxy.Listener.Addr().String()}
	s = idleSite(t, web.Config{Exposed: true, ClassCode: classCode, PublicURL: public})
	inner, err := url.Parse(s.url)
	must(t, err)
	var mutex sync.Mutex
	var log strings.Builder
	proxy.Config.Handler = &httputil.ReverseProxy{Rewrite: func(r *httputil.ProxyRequest) {
		r.SetURL(inner)
		r.SetXForwarded()
		r.Out.Host = r.In.Host
		mutex.Lock()
		defer mutex.Unlock()
		fmt.Fprintln(&log, r.In.RequestURI, r.In.Referer(), r.In.Header.Get("Upgrade"))
	}}
	proxy.Config.ErrorLog = slog.NewLogLogger(slog.DiscardHandler, slog.LevelError) // Chromium first refuses the certificate.
	proxy.StartTLS()
	t.Cleanup(proxy.Close)
	s.url = proxy.URL
	return s, func() string {
		mutex.Lock()
		defer mutex.Unlock()
		return log.String()
	}
}

// trustingBrowser accepts the proxy's certificate, which the test made.
func trustingBrowser(t *testing.T, s testSite) *browser {
	b := newBrowser(t, s)
	_, err := chromedp.Call(b.ctx, security.SetIgnoreCertificateErrors, security.SetIgnoreCertificateErrorsParams{Ignore: true})
	must(t, err)
	return b
}

// shownLink reads a link that the page offers for copying, and gives it without the site's address.
func (b *browser) shownLink(within string) string {
	b.t.Helper()
	link := evaluate[string](b, fmt.Sprintf(`document.querySelector(%q).innerText.trim()`, within+" pre"))
	path, found := strings.CutPrefix(link, b.site.url)
	if !found {
		b.t.Fatalf("the link %s is not at %s", link, b.site.url)
	}
	return path
}

func TestAClassSiteBehindATLSProxy(t *testing.T) {
	testenv.Long(t)
	s, accessLog := proxiedSite(t)
	student, other := trustingBrowser(t, s), trustingBrowser(t, s)

	t.Log("The class code and the cookies")
	student.expect(http.StatusForbidden)
	student.open("/upload")
	student.fill("#code", classCode)
	student.press("Continue")
	uploaded := upload(student, "flomarriage")
	jar, err := chromedp.Call(student.ctx, network.GetCookies, network.GetCookiesParams{})
	must(t, err)
	for _, cookie := range jar.Cookies {
		if !cookie.Secure || !cookie.HTTPOnly || len(jar.Cookies) != 2 {
			t.Errorf("of %d cookies, one is %+v", len(jar.Cookies), cookie)
		}
	}

	t.Log("Progress over the socket")
	student.open("/new/fit?formula=edges&network=" + uploaded)
	student.follow("form:has(#field-formula) button.primary")
	student.awaitText("in the queue")
	fitted := student.path()
	s.work()
	student.await(".verdict[data-tone=good]")
	if !strings.Contains(accessLog(), fitted[len("/a/"):]+"/socket  websocket") {
		t.Errorf("no socket went through the proxy:\n%s", accessLog())
	}

	t.Log("A share link, which needs no code")
	other.expect(http.StatusNotFound)
	other.open(fitted)
	other.awaitText("Page not found")
	student.press("Share estimates")
	other.open(student.shownLink(".preview-head"))
	other.reads(`edges\s+-1\.609`)

	t.Log("The recovery link, opened where there is work already")
	other.open("/join?code=" + classCode)
	own := upload(other, "flobusiness")
	student.open("/results")
	student.press("Carry to another browser")
	student.press("Show my recovery link")
	student.auditEveryLook()
	link := student.shownLink("#recovery-link")
	other.open(link)
	other.auditEveryLook()
	if address := evaluate[string](other, "location.href"); address != s.url+"/recover" || strings.Contains(other.download("/networks"), uploaded) {
		t.Errorf("opening the link took effect unasked, or left the address %s", address)
	}
	other.press("Bring the work here")
	other.reads(`shared: estimates`)
	other.open("/networks")
	other.reads(`15 ties`, `20 ties\s+Uploaded .* in another browser`)
	if networks := student.download("/networks"); !strings.Contains(networks, uploaded) || strings.Contains(networks, own) {
		t.Error("the link's maker lost an upload, or gained one")
	}
	if _, secret, _ := strings.Cut(link, "#"); strings.Contains(accessLog(), secret) {
		t.Error("the proxy saw the link's secret")
	}
	student.open("/recovery")
	student.reads(`opened in 1 other browser`)
	student.press("Revoke the link")
	other.open("/n/" + uploaded)
	other.awaitText("Page not found")
}
