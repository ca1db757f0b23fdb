package studio

import (
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"

	"github.com/welkin-gfx/welkin/internal/host/shadertoy"
)

type saveRequest struct {
	Name string `json:"name"` // of a document
	Text string `json:"text"`
	Over string `json:"over"` // the version that the user means to replace
}

// save writes a document to its file, and reports false if that is no longer the version given.
func (e *editor) save(s saveRequest) (bool, error) {
	e.mutex.Lock()
	defer e.mutex.Unlock()
	e.session.saving.Lock()
	defer e.session.saving.Unlock()
	if d, open := e.sent[s.Name]; !open || d.Library || d.CopyBecause != "" {
		return false, fmt.Errorf("%s is not a file that the studio has open for writing", s.Name)
	}
	defer e.sendDocuments()
	if e.project.isExport && !slices.Contains(e.files, s.Name) {
		return e.project.saveTab(s)
	}
	old, err := e.project.readFile(s.Name)
	version := versionOf(old)
	if errors.Is(err, fs.ErrNotExist) {
		old, version, err = []byte(e.sent[s.Name].saved), "", nil
	}
	if err != nil || version != s.Over {
		return false, err
	}
	return true, replace(e.project.disk, s.Name, writeBytes(forDisk(s.Text, old)))
}

// saveTab is save for one tab of an export.
func (p *project) saveTab(s saveRequest) (bool, error) {
	export, err := p.readExport()
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return false, err
	}
	for _, tab := range export.tabs {
		if old := []byte(tab.Code); shadertoy.TabName(p.name, tab.Role) == s.Name && versionOf(old) == s.Over {
			data, err := p.rewritten(export.data, map[string]string{s.Name: string(forDisk(s.Text, old))})
			if err != nil {
				return false, err
			}
			return true, replace(p.disk, p.name, writeBytes(forDisk(string(data), export.data)))
		}
	}
	return false, nil
}

type copyRequest struct {
	Name   string            `json:"name"` // of a document
	As     string            `json:"as"`
	Drafts map[string]string `json:"drafts"`
}

type copyResult struct {
	Path  string `json:"path"`
	Whole bool   `json:"whole"` // it is the project, and can be opened
}

// saveCopy writes a document to a new file. A tab of an export takes the others with it.
func (e *editor) saveCopy(c copyRequest) (copyResult, error) {
	e.mutex.Lock()
	defer e.mutex.Unlock()
	e.session.saving.Lock()
	defer e.session.saving.Unlock()
	p := e.project
	d, open := e.sent[c.Name]
	if !open {
		return copyResult{}, fmt.Errorf("%s is not open", c.Name)
	}
	whole := slices.ContainsFunc(p.own(), func(own document) bool { return own.Name == c.Name })
	extensions := []string{".glsl", ".frag", ".fs", ".shader", ".cginc", ".hlsl", ".txt"}
	if own := strings.ToLower(filepath.Ext(c.Name)); whole && p.isExport {
		extensions = []string{".json"}
	} else if own != "" && !slices.Contains(extensions, own) {
		extensions = append(extensions, own)
	}
	path, taken, err := e.session.outputPath(c.As, extensions)
	if err != nil {
		return copyResult{}, err
	} else if taken {
		return copyResult{}, fmt.Errorf("%s already exists; choose another name", c.As)
	}
	data, err := e.copyOf(d, whole, c.Drafts)
	if err == nil {
		path, err = create(e.session.disk, path, writeBytes(data))
	}
	if err == nil && whole {
		e.session.copies.Store(path, p.config)
	}
	return copyResult{path, whole}, err
}

func (e *editor) copyOf(d document, whole bool, drafts map[string]string) ([]byte, error) {
	if whole && e.project.isExport {
		export, _ := e.project.readExport() // the last that could be read will do
		return e.project.rewritten(export.data, drafts)
	}
	if draft, edited := drafts[d.Name]; edited {
		d.Text = draft
	}
	return forDisk(d.Text, []byte(d.saved)), nil
}
