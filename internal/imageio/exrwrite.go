package imageio

import (
	"bytes"
	"encoding/binary"
	"io"
	"math"
	"slices"

	"github.com/klauspost/compress/zlib"
)

const exrLevel = 4

// exrPremultipliedMark is a header attribute: its name, its type, its size and the value 1. It tells a
// picture with opacity from one that holds a shader's four numbers as they are.
const exrPremultipliedMark = "welkinPremultiplied\x00int\x00\x04\x00\x00\x00\x01\x00\x00\x00"

// exrEncoder writes RGBA in ZIP blocks. The offset table comes before
// the blocks but is known only after them, so either it is filled in by
// seeking back, or the blocks are held until the end.
type exrEncoder struct {
	out     io.Writer
	seeker  io.Seeker // nil when out cannot seek
	tableAt int64     // where the table lies for seeker
	held    bytes.Buffer

	table       []byte
	offset      int // of the next block, from the start of the file
	y           int // rows so far
	height      int
	half        bool
	premultiply bool

	raw, predicted []byte // the block being gathered
	packed         bytes.Buffer
	deflate        *zlib.Writer
}

func newEXREncoder(w io.Writer, width, height int, options Options) (encoder, error) {
	deflate, err := zlib.NewWriterLevel(nil, exrLevel)
	if err != nil {
		return nil, err
	}
	sampleType, sampleSize := exrFloat, 4
	if options.Depth == 16 {
		sampleType, sampleSize = exrHalf, 2
	}
	header, premultiply := exrHeaderFor(width, height, sampleType), options.Channels == RGBA
	if premultiply {
		header = slices.Insert(header, len(header)-1, []byte(exrPremultipliedMark)...)
	}
	if _, err := w.Write(header); err != nil {
		return nil, err
	}
	tableSize := 8 * ((height + exrZIPRows - 1) / exrZIPRows)
	blockSize := 4 * sampleSize * width * min(height, exrZIPRows)
	e := &exrEncoder{
		out: w, offset: len(header) + tableSize, height: height, half: sampleType == exrHalf, premultiply: premultiply, deflate: deflate,
		raw: make([]byte, 0, blockSize), predicted: make([]byte, blockSize),
	}
	if seeker, ok := w.(io.Seeker); ok {
		if at, err := seeker.Seek(0, io.SeekCurrent); err == nil { // a pipe has the method too, and refuses
			e.seeker, e.tableAt = seeker, at
			_, err := w.Write(make([]byte, tableSize))
			return e, err
		}
	}
	return e, nil
}

// exrHeaderFor returns the attributes that the format requires, and no others.
func exrHeaderFor(width, height, sampleType int) []byte {
	var channels []byte
	for _, name := range []byte("ABGR") {
		channels = appendWords(append(channels, name, 0), sampleType, 0, 1, 1) // no flags; a sample at every x and y
	}
	window := appendWords(nil, 0, 0, width-1, height-1)
	one := appendWords(nil, int(math.Float32bits(1)))

	header := appendWords([]byte(exrSignature), exrVersion)
	for _, attribute := range []struct {
		name, kind string
		value      []byte
	}{
		{"channels", "chlist", append(channels, 0)},
		{"compression", "compression", []byte{exrZIP}},
		{"dataWindow", "box2i", window},
		{"displayWindow", "box2i", window},
		{"lineOrder", "lineOrder", []byte{0}}, // top first
		{"pixelAspectRatio", "float", one},
		{"screenWindowCenter", "v2f", appendWords(nil, 0, 0)},
		{"screenWindowWidth", "float", one},
	} {
		header = append(header, attribute.name+"\x00"+attribute.kind+"\x00"...)
		header = append(appendWords(header, len(attribute.value)), attribute.value...)
	}
	return append(header, 0)
}

func appendWords[T int | uint32](out []byte, words ...T) []byte {
	for _, word := range words {
		out = binary.LittleEndian.AppendUint32(out, uint32(word))
	}
	return out
}

func (e *exrEncoder) encodeRow(row Picture) error {
	for channel := 3; channel >= 0; channel-- {
		for i := channel; i < 4*row.Width; i += 4 {
			value := row.value(i)
			if e.premultiply {
				value = premultiplied(row, i)
			}
			if e.half {
				e.raw = binary.LittleEndian.AppendUint16(e.raw, floatToHalf(value))
			} else {
				e.raw = binary.LittleEndian.AppendUint32(e.raw, math.Float32bits(value))
			}
		}
	}
	e.y++
	if e.y%exrZIPRows == 0 || e.y == e.height {
		return e.writeBlock()
	}
	return nil
}

// premultiplied returns sample i as OpenEXR defines it: a colour times its opacity, which is from 0 to 1.
func premultiplied(p Picture, i int) float32 {
	switch alpha := min(p.value(i|3), 1); {
	case !(alpha > 0): // a clear pixel is zero even if its colour is infinite or NaN
		return 0
	case i%4 == 3:
		return alpha
	default:
		return p.value(i) * alpha
	}
}

func (e *exrEncoder) writeBlock() error {
	predicted := e.predicted[:len(e.raw)]
	exrPredict(predicted, e.raw)
	e.packed.Reset()
	e.deflate.Reset(&e.packed)
	if _, err := e.deflate.Write(predicted); err != nil {
		return err
	}
	if err := e.deflate.Close(); err != nil {
		return err
	}
	data := e.packed.Bytes()
	if len(data) >= len(e.raw) { // a reader knows by its size that such a block is raw
		data = e.raw
	}
	head := appendWords(nil, (e.y-1)/exrZIPRows*exrZIPRows, len(data))
	e.table = binary.LittleEndian.AppendUint64(e.table, uint64(e.offset))
	e.offset += len(head) + len(data)
	e.raw = e.raw[:0]

	out := e.out
	if e.seeker == nil {
		out = &e.held
	}
	return writeAll(out, head, data)
}

func (e *exrEncoder) finish() error {
	if e.seeker != nil {
		if _, err := e.seeker.Seek(e.tableAt, io.SeekStart); err != nil {
			return err
		}
	}
	if _, err := e.out.Write(e.table); err != nil {
		return err
	}
	if e.seeker != nil {
		_, err := e.seeker.Seek(0, io.SeekEnd)
		return err
	}
	_, err := e.held.WriteTo(e.out)
	return err
}
