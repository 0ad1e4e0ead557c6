// Package browsertest tests the site in headless Chromium. Its tests skip when there is
// none on PATH, and check accessibility only after "npm ci" has installed axe-core.
package browsertest
