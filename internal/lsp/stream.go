package lsp

import (
	"bufio"
	"bytes"
	"context"
	"fmt"
	"io"
	"strconv"

	"go.lsp.dev/jsonrpc2"
	"go.lsp.dev/protocol"

	"github.com/welkin-gfx/welkin/internal/lang/syntax"
)

// maxMessageBytes leaves room for the largest file that a shader may have.
const maxMessageBytes = 64 << 20

// A stream answers a malformed message with an error, and reads on. The library's own would end the connection.
type stream struct {
	jsonrpc2.Stream // for writing
	in              *bufio.Reader
}

func newStream(in io.Reader, out io.Writer) stream {
	return stream{jsonrpc2.NewStream(writeOnly{Writer: out}), bufio.NewReader(in)}
}

type writeOnly struct {
	io.Reader
	io.Writer
}

func (writeOnly) Close() error { return nil }

func (s stream) Read(ctx context.Context) (jsonrpc2.Message, int64, error) {
	for {
		length, err := s.readHeader()
		if err != nil {
			return nil, 0, err
		}
		var message jsonrpc2.Message
		var body bytes.Buffer
		fault := fmt.Errorf("the message is larger than the limit of %d MB", maxMessageBytes>>20)
		if length > maxMessageBytes {
			_, err = io.CopyN(io.Discard, s.in, length)
		} else if _, err = io.CopyN(&body, s.in, length); err == nil {
			message, fault = jsonrpc2.DecodeMessage(body.Bytes())
		}
		if err != nil || fault == nil {
			return message, length, err
		}
		if _, err := s.Write(ctx, jsonrpc2.NewResponse(jsonrpc2.ID{}, nil, jsonrpc2.NewError(jsonrpc2.ParseError, fault.Error()))); err != nil {
			return nil, 0, err
		}
	}
}

// contentLength may follow anything on its line, such as the end of a message whose own length was wrong.
var contentLength = syntax.Pattern(`(?i)content-length: *(\d{1,12})\s*$`)

// readHeader skips to the end of the next header that gives a length.
func (s stream) readHeader() (length int64, err error) {
	for length = -1; ; {
		line, err := s.in.ReadSlice('\n')
		if err != nil && err != bufio.ErrBufferFull {
			return 0, err
		} else if match := contentLength().FindSubmatch(line); match != nil {
			length, _ = strconv.ParseInt(string(match[1]), 10, 64) // it is all digits
		} else if length >= 0 && len(bytes.TrimSpace(line)) == 0 {
			return length, nil
		}
	}
}

// codec writes the protocol's unions.
type codec struct{}

func (codec) Marshal(v any) ([]byte, error)      { return protocol.Marshal(v) }
func (codec) Unmarshal(data []byte, v any) error { return protocol.Unmarshal(data, v) }
