package proxy

import (
	"encoding/json"
	"slices"
	"strings"
	"time"

	"github.com/retrylint/retrylint/internal/editor/lsp"
)

// initialize notes what the editor can show. Its amendment changes nothing, and notes how gopls has chosen to count characters.
func (p *proxy) initialize(params json.RawMessage) amendment {
	req := decode[struct {
		ClientInfo   struct{ Name string }
		Capabilities struct {
			TextDocument struct {
				Hover struct{ ContentFormat []string }
			}
		}
		InitializationOptions options
	}](params)
	p.neovim = req.ClientInfo.Name == "Neovim"
	p.markup = "plaintext"
	if slices.Contains(req.Capabilities.TextDocument.Hover.ContentFormat, "markdown") {
		p.markup = "markdown"
	}
	p.initialTags = req.InitializationOptions.tags()
	p.tags = p.initialTags
	return func(result json.RawMessage) json.RawMessage {
		p.encoding = decode[struct {
			Capabilities struct{ PositionEncoding lsp.Encoding }
		}](result).Capabilities.PositionEncoding
		return nil
	}
}

// configure follows the settings that the editor has given gopls on request, so that both see the same files.
func (p *proxy) configure(all ...options) {
	tags := p.initialTags
	for _, o := range all {
		if o.tags() != "" {
			tags = o.tags()
		}
	}
	if tags != p.tags {
		p.tags = tags
		for _, pkg := range p.packages {
			p.schedule(pkg, time.Now())
		}
	}
}

// options are those of gopls's settings that can hold build tags. VS Code uses the longer names.
type options struct {
	BuildFlags     []string
	Env            map[string]string
	LongBuildFlags []string          `json:"build.buildFlags"`
	LongEnv        map[string]string `json:"build.env"`
}

// tags returns the value of the last -tags flag.
func (o options) tags() (tags string) {
	flags := slices.Concat(strings.Fields(o.Env["GOFLAGS"]), strings.Fields(o.LongEnv["GOFLAGS"]), o.BuildFlags, o.LongBuildFlags)
	for i, flag := range flags {
		switch name, value, joined := strings.Cut(flag, "="); {
		case name != "-tags" && name != "--tags":
		case joined:
			tags = value
		case i+1 < len(flags):
			tags = flags[i+1]
		}
	}
	return tags
}
