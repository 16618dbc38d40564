// Package acme is an example of a provider repository. Its apis, client and config folders come from gen.hcl.
package acme

//go:generate go tool kindgen
