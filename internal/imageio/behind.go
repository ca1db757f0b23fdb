package imageio

// A Behind encodes each strip while its caller makes the next.
type Behind struct {
	writer  *Writer
	strip   Picture    // a copy
	pending chan error // nil unless a strip is being encoded
}

// Behind wraps the writer, which is not to be used again until [Behind.Wait] has returned.
func (w *Writer) Behind() *Behind { return &Behind{writer: w} }

// WriteRows is as [Writer.WriteRows], but its error is that of the strip before.
func (b *Behind) WriteRows(strip Picture) error {
	if err := b.Wait(); err != nil {
		return err
	}
	strip.Bytes, strip.Floats = append(b.strip.Bytes[:0], strip.Bytes...), append(b.strip.Floats[:0], strip.Floats...)
	pending := make(chan error, 1)
	b.strip, b.pending = strip, pending
	go func() { pending <- b.writer.WriteRows(strip) }()
	return nil
}

// Wait waits for the last strip, and returns its error.
func (b *Behind) Wait() (err error) {
	if b.pending != nil {
		err, b.pending = <-b.pending, nil
	}
	return err
}
