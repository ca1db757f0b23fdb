package imageio

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"image"
	"io"
	"math"
	"slices"
	"strings"

	"github.com/klauspost/compress/zlib"
)

// maxDeflateRatio is the most that deflate can shrink anything. It bounds the
// memory that a short file can ask for.
const maxDeflateRatio = 1032

// exrMethods are the standard compression methods by number, with the rows that each puts in a block.
var exrMethods = []struct {
	name string
	rows int
}{{"no", 1}, {"RLE", 1}, {"ZIPS", 1}, {"ZIP", exrZIPRows}, {"PIZ", 32}, {"PXR24", 16}, {"B44", 32}, {"B44A", 32}, {"DWAA", 32}, {"DWAB", 256}}

// Flags of the version field.
const exrTiled, exrDeep, exrMultipart = 0x200, 0x800, 0x1000

type exrChannel struct {
	name       string
	typeAt     int // where in the file its sampleType stands
	sampleType int64
	slot       int // its place in an RGBA pixel, or -1 when it is passed over
}

func (c exrChannel) sampleSize() int {
	if c.sampleType == exrHalf {
		return 2
	}
	return 4
}

type exrHeader struct {
	channels             []exrChannel
	luminance            bool  // one channel stands for R, G and B
	top                  int64 // the first row's y
	width, height        int
	windowsAt            []int // where in the file the data and display windows stand
	method               int
	tiled, premultiplied bool
	blockSize            image.Point
	pixelSize            int
}

// An exrBlock is a tile, or a run of whole rows.
type exrBlock struct {
	at   int // where in the file it starts
	area image.Rectangle
	data []byte
}

func (b exrBlock) pixels() int { return b.area.Dx() * b.area.Dy() }

func (h *exrHeader) needsFFmpeg() bool {
	return h.method != exrUncompressed && h.method != exrZIPS && h.method != exrZIP
}

// decodeEXR reads the file's data window, at its full size if there are mipmaps. What we write ourselves
// is read without ffmpeg.
func decodeEXR(data []byte) (Picture, error) {
	in := &cursor{rest: data}
	header, err := readEXRHeader(in)
	if err != nil {
		return Picture{}, err
	}
	blocks, err := header.findBlocks(in, data)
	if err != nil {
		return Picture{}, err
	}
	p := NewPicture(header.width, header.height, true)
	p.Grey = header.luminance && !header.fills(3)
	p.MakeOpaque()
	if header.needsFFmpeg() {
		if err := header.decodeWithFFmpeg(p, data, blocks); err != nil {
			return Picture{}, err
		}
	}
	var predicted, unpacked []byte
	for _, block := range blocks {
		if size := header.pixelSize * block.pixels(); len(block.data) < size {
			if header.needsFFmpeg() {
				continue
			}
			predicted, unpacked = slices.Grow(predicted, size), slices.Grow(unpacked, size)
			if err := inflate(predicted[:size], block.data); err != nil {
				return Picture{}, fmt.Errorf("it is damaged at row %d: %v", block.area.Min.Y, err)
			}
			block.data = unpacked[:size]
			exrUnpredict(block.data, predicted[:size])
		}
		header.readBlock(p, block)
	}
	for i := 0; header.luminance && i < len(p.Floats); i += 4 {
		p.Floats[i+1], p.Floats[i+2] = p.Floats[i], p.Floats[i]
	}
	return p, nil
}

func readEXRHeader(in *cursor) (*exrHeader, error) {
	in.take(int64(len(exrSignature)))
	version := in.int32()
	var channels, compression, window, display, tiles, mark cursor
	wanted := map[string]*cursor{"channels": &channels, "compression": &compression, "dataWindow": &window, "displayWindow": &display, "tiles": &tiles, "welkinPremultiplied": &mark}
	for name := in.text(); name != ""; name = in.text() {
		in.text() // its type, which the name implies
		if value := in.take(in.int32()); wanted[name] != nil {
			*wanted[name] = cursor{rest: value, at: in.at - len(value)}
		}
	}
	h := &exrHeader{tiled: version&exrTiled != 0, windowsAt: []int{window.at, display.at}, premultiplied: mark.rest != nil}
	switch {
	case in.short:
		return nil, io.ErrUnexpectedEOF
	case version&0xff != exrVersion:
		return nil, fmt.Errorf("it has version %d of the format, and only version %d is read", version&0xff, exrVersion)
	case version&exrMultipart != 0:
		return nil, errors.New("it holds several parts; save the one that you want by itself")
	case version&exrDeep != 0:
		return nil, errors.New("it holds deep data; flatten it")
	case len(channels.rest) == 0 || len(compression.rest) != 1 || len(window.rest) != 16 || len(display.rest) != 16:
		return nil, errors.New("its header lacks the channels, the compression or the size")
	}

	left, top, right, bottom := window.int32(), window.int32(), window.int32(), window.int32()
	if err := CheckSize(right-left+1, bottom-top+1); err != nil {
		return nil, err
	}
	h.top, h.width, h.height = top, int(right-left+1), int(bottom-top+1)
	if h.method = int(compression.rest[0]); h.method >= len(exrMethods) {
		return nil, fmt.Errorf("it has compression method %d; save it with ZIP compression", h.method)
	}
	if h.blockSize = image.Pt(h.width, exrMethods[h.method].rows); h.tiled {
		if h.blockSize = image.Pt(int(tiles.int32()), int(tiles.int32())); min(h.blockSize.X, h.blockSize.Y) < 1 {
			return nil, errors.New("its header lacks the size of its tiles")
		}
	}
	return h, h.readChannels(&channels)
}

// readChannels takes R, G, B and A, or else Y (or a lone channel of any name)
// as grey. Other channels, such as depth, are passed over.
func (h *exrHeader) readChannels(in *cursor) error {
	for name := in.text(); name != ""; name = in.text() {
		c := exrChannel{name: name, typeAt: in.at, slot: slices.Index([]string{"R", "G", "B", "A"}, name)}
		c.sampleType = in.int32()
		in.take(4) // a hint for lossy compression, and padding
		xStep, yStep := in.int32(), in.int32()
		switch {
		case in.short || c.sampleType < exrUint || c.sampleType > exrFloat:
			return errors.New("its list of channels is damaged")
		case xStep != 1 || yStep != 1:
			return fmt.Errorf("its channel %.40q is subsampled; save it as RGB", name)
		}
		h.channels = append(h.channels, c)
		h.pixelSize += c.sampleSize()
	}
	if h.fills(0) || h.fills(1) || h.fills(2) {
		return nil
	}
	var names []string
	for i, c := range h.channels {
		if c.name == "Y" || len(h.channels) == 1 {
			h.channels[i].slot = 0
			h.luminance = true
			return nil
		}
		names = append(names, c.name)
	}
	return fmt.Errorf("it has no channel named R, G, B or Y, only %.200q", strings.Join(names, ", "))
}

func (h *exrHeader) fills(slot int) bool {
	return slices.ContainsFunc(h.channels, func(c exrChannel) bool { return c.slot == slot })
}

// findBlocks follows the offset table, and makes sure that the file is long
// enough to hold the picture that it declares.
func (h *exrHeader) findBlocks(table *cursor, file []byte) (blocks []exrBlock, err error) {
	total := 0
	for y := 0; y < h.height; y += h.blockSize.Y {
		for x := 0; x < h.width; x += h.blockSize.X {
			offset := table.take(8)
			if table.short {
				return nil, io.ErrUnexpectedEOF
			}
			in := &cursor{rest: file}
			in.take(int64(binary.LittleEndian.Uint64(offset)))
			block := exrBlock{at: in.at, area: image.Rect(x, y, min(x+h.blockSize.X, h.width), min(y+h.blockSize.Y, h.height))}
			var inPlace bool
			if h.tiled { // the tile's column and row, and its mipmap level on each axis
				inPlace = [4]int64{in.int32(), in.int32(), in.int32(), in.int32()} == [4]int64{int64(x / h.blockSize.X), int64(y / h.blockSize.Y)}
			} else {
				inPlace = in.int32()-h.top == int64(y)
			}
			if block.data = in.take(in.int32()); in.short {
				return nil, io.ErrUnexpectedEOF
			}
			size, stored := h.pixelSize*block.pixels(), len(block.data)
			if total += stored; !inPlace || stored > size || total > len(file) || !h.needsFFmpeg() && stored*maxDeflateRatio < size {
				return nil, fmt.Errorf("it is damaged at row %d", y)
			}
			blocks = append(blocks, block)
		}
	}
	return blocks, nil
}

// inflate fills out exactly, and reads on to the stream's checksum.
func inflate(out, packed []byte) error {
	in, err := zlib.NewReader(bytes.NewReader(packed))
	if err != nil {
		return err
	}
	if _, err := io.ReadFull(in, out); err != nil {
		return err
	}
	extra, err := io.Copy(io.Discard, io.LimitReader(in, 1))
	if extra > 0 {
		return errors.New("more data than its rows hold")
	}
	return err
}

// readBlock copies an uncompressed block into its place.
func (h *exrHeader) readBlock(p Picture, block exrBlock) {
	raw, width := block.data, block.area.Dx()
	for y := block.area.Min.Y; y < block.area.Max.Y; y++ {
		out := p.Floats[4*(y*p.Width+block.area.Min.X):]
		for _, c := range h.channels {
			size := c.sampleSize()
			for x := 0; c.slot >= 0 && x < width; x++ {
				out[4*x+c.slot] = exrSample(raw[x*size:], c.sampleType)
			}
			raw = raw[width*size:]
		}
	}
}

func exrSample(raw []byte, sampleType int64) float32 {
	switch sampleType {
	case exrHalf:
		return halfToFloat(binary.LittleEndian.Uint16(raw))
	case exrUint:
		return float32(binary.LittleEndian.Uint32(raw))
	}
	return math.Float32frombits(binary.LittleEndian.Uint32(raw))
}
