package imageio

import (
	"encoding/binary"
	"io"
)

// An APNG joins PNG files from [Encode], of one size and with the same options, into an animation that
// loops. The costly part, the encoding, can thus be done for many frames at once.
type APNG struct {
	Out    io.Writer
	Frames int
	// Each frame lasts for Ticks/TicksPerSecond seconds.
	Ticks, TicksPerSecond uint16

	added    int
	sequence uint32 // numbers the chunks of the animation
}

// Add appends a frame. The last one ends the file.
func (a *APNG) Add(png []byte) (err error) {
	chunk := func(kind string, data []byte) {
		if err == nil {
			_, err = pngChunkWriter{a.Out, kind}.Write(data)
		}
	}
	numbered := func(kind string, data []byte) {
		chunk(kind, append(binary.BigEndian.AppendUint32(nil, a.sequence), data...))
		a.sequence++
	}
	first := a.added == 0
	a.added++
	for rest := png[len(pngSignature):]; len(rest) > 0; {
		size := binary.BigEndian.Uint32(rest)
		kind, data := string(rest[4:8]), rest[8:8+size]
		rest = rest[12+size:]
		switch {
		case kind == "IHDR":
			if first {
				_, err = io.WriteString(a.Out, pngSignature)
				chunk(kind, data)
				chunk("acTL", binary.BigEndian.AppendUint64(nil, uint64(a.Frames)<<32)) // then 0 plays: for ever
			}
			control := append(data[:8:8], make([]byte, 8)...) // the whole picture, from its corner
			control = binary.BigEndian.AppendUint32(control, uint32(a.Ticks)<<16|uint32(a.TicksPerSecond))
			numbered("fcTL", append(control, 0, 0)) // it replaces the frame before, alpha and all
		case kind == "IDAT" && !first:
			numbered("fdAT", data)
		case kind == "IDAT" || a.added == a.Frames:
			chunk(kind, data)
		}
	}
	return err
}
