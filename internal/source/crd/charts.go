package crd

import (
	"archive/tar"
	"bytes"
	"compress/gzip"
	"errors"
	"fmt"
	"io"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/kindgen/kindgen/internal/settings"
	"github.com/kindgen/kindgen/internal/shell"
	"github.com/kindgen/kindgen/internal/textfile"
)

const (
	// maxArchiveMiB limits what a chart's archive unpacks to, and maxNesting the archives in archives.
	maxArchiveMiB = 256
	maxNesting    = 4
)

var (
	declaresCRD = regexp.MustCompile(`\bkind["']? *: *["']?CustomResourceDefinition`)
	// documentIsCRD matches the kind of a document or of a list's item, and not that of some object which one refers to.
	documentIsCRD = regexp.MustCompile(`(?m)^(?:- |  )?["']?kind["']? *: *["']?CustomResourceDefinition`)
	// switchedBy finds the value that a template is rendered for, if it starts with a test of one.
	switchedBy = regexp.MustCompile(`\{\{-? *if +(?:or +|and +)?\(? *\.Values\.([\w.]+)`)
)

const runHelm = "Run this"

// templateError is a CRD that only Helm can make.
type templateError struct {
	chart string
	text  []byte
}

func (e *templateError) Error() string {
	command := "helm template " + shell.Word(e.chart) + " --include-crds"
	if match := switchedBy.FindSubmatch(e.text[:declaresCRD.FindIndex(e.text)[0]]); match != nil {
		command += " --set " + string(match[1]) + "=true"
	}
	return "is a template of a CRD, which only Helm can render. " + runHelm + ", with any other values that you install the chart with, and name its output in files:\n\n" +
		command + " > crds.yaml"
}

// chartOf returns the outermost Helm chart that a file is in, as gen.hcl would name it, and the file's path in that.
func chartOf(file settings.Input) (chart, inChart string) {
	name, dir := path.Clean(filepath.ToSlash(file.Name)), file.Abs
	for below := ""; name != "." && name != "/" && path.Base(name) != ".."; {
		below, name, dir = path.Join(path.Base(name), below), path.Dir(name), filepath.Dir(dir)
		if _, err := os.Stat(filepath.Join(dir, "Chart.yaml")); err == nil {
			chart, inChart = name, below
		}
	}
	return chart, inChart
}

// parseInChart is parse for a file of a chart, most of whose files are templates of other things.
func parseInChart(chart, inChart, name string, text []byte) ([]*crd, error) {
	switch {
	case !declaresCRD.Match(text):
		return nil, nil
	case slices.Contains(strings.Split(inChart, "/"), "templates") && bytes.Contains(text, []byte("{{")):
		if !documentIsCRD.Match(text) {
			return nil, nil
		}
		return nil, &templateError{chart, text}
	default:
		return parse(name, text)
	}
}

func isArchive(name string) bool {
	return strings.HasSuffix(name, ".tgz") || strings.HasSuffix(name, ".tar.gz")
}

// readArchive returns the CRDs in a chart that helm package made, and in the charts that it depends on.
func readArchive(file settings.Input) ([]*crd, error) {
	f, err := os.Open(file.Abs)
	if errors.Is(err, os.ErrNotExist) {
		return nil, textfile.ErrMissing
	} else if err != nil {
		return nil, fmt.Errorf("cannot be read: %w", err)
	}
	defer f.Close()
	u := &unpacker{chart: file.Name, room: maxArchiveMiB << 20}
	if chart, inChart := chartOf(file); inChart != "" {
		u.chart = chart
	}
	err = u.unpack(f, file.Name, 0)
	return u.crds, err
}

type unpacker struct {
	chart string
	room  int64
	crds  []*crd
}

func (u *unpacker) unpack(from io.Reader, name string, nesting int) error {
	unzipped, err := gzip.NewReader(from)
	if err != nil {
		return fmt.Errorf("is not a gzipped tar file: %w", err)
	}
	for archive := tar.NewReader(unzipped); ; {
		entry, err := archive.Next()
		if errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			return fmt.Errorf("is not a whole tar file: %w", err)
		}
		const headerSize = 512
		if u.room -= min(entry.Size, u.room) + headerSize; u.room < 0 {
			return fmt.Errorf("unpacks to more than %d MiB, which is the limit", maxArchiveMiB)
		}
		if err := u.entry(archive, entry, name+"/"+path.Clean(entry.Name), nesting); err != nil {
			return fmt.Errorf("holds %q, which %w", entry.Name, err)
		}
	}
}

func (u *unpacker) entry(content io.Reader, entry *tar.Header, name string, nesting int) error {
	switch {
	case entry.Typeflag != tar.TypeReg, strings.HasPrefix(path.Base(name), "."):
	case isArchive(name) && nesting == maxNesting:
		return fmt.Errorf("is more than %d archives deep, which is the limit", maxNesting)
	case isArchive(name):
		return u.unpack(content, name, nesting+1)
	case slices.Contains([]string{".yaml", ".yml", ".json"}, path.Ext(name)):
		text, err := textfile.From(content, maxMiB)
		if err != nil {
			return err
		}
		crds, err := parseInChart(u.chart, entry.Name, name, text)
		if _, isLine := errors.AsType[*lineError](err); isLine {
			return fmt.Errorf("has a fault on %w", err)
		}
		u.crds = append(u.crds, crds...)
		return err
	}
	return nil
}
