// Package all registers every kind of analysis. Each file here imports one folder.
package all
