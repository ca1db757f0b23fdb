package farm

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"iter"
	"maps"
	"slices"

	"github.com/welkin-gfx/welkin/internal/film"
	"github.com/welkin-gfx/welkin/internal/host"
	"github.com/welkin-gfx/welkin/internal/imageio"
	"github.com/welkin-gfx/welkin/internal/media"
	"github.com/welkin-gfx/welkin/internal/shader"
)

// A recording is a video or audio channel as the submitter's ffmpeg played it. Builds of ffmpeg differ in
// what they decode, and a playlist can lead one to other files, so no worker runs it.
type recording struct {
	recordingName
	Width  int  `json:"width"`
	Height int  `json:"height"`
	Floats bool `json:"floats,omitempty"` // for deep video
	// Times rise. At each, Shows has the number of a picture. Picture 0 is that of Load.
	Times []float64 `json:"times"`
	Shows []int     `json:"shows"`
	// Packs are blobs of perPack pictures each.
	Packs []string `json:"packs"`
}

// A recordingName identifies a recording. It is not an index, because a later release may give a shader more media.
type recordingName struct {
	Path text `json:"path"`
	// Use counts the earlier media of the same file, which are bound with other options.
	Use int `json:"use,omitempty"`
}

const maxTimes = 1 << 20

func (t recording) perPack() int { return max(1<<20/pictureBytes(t.Width, t.Height, t.Floats), 1) }

// mediaOf lists a shader's media, by pass and then by the sampler's name.
func mediaOf(parsed *host.Shader) (list []*host.Media) {
	for _, pass := range parsed.Passes() {
		for _, name := range slices.Sorted(maps.Keys(pass.Inputs)) {
			if m := pass.Inputs[name].Media; m != nil && !slices.Contains(list, m) {
				list = append(list, m)
			}
		}
	}
	return list
}

var errMediaSize = fmt.Errorf("the job's media take more than the limit of %d MiB", shader.MaxTextureBytes>>20)

// playedMedia yields those of a shader's media that are played from a file.
func playedMedia(parsed *host.Shader) iter.Seq2[recordingName, *host.Media] {
	return func(yield func(recordingName, *host.Media) bool) {
		uses := map[text]int{}
		for _, media := range mediaOf(parsed) {
			path := keyOf(media.File)
			if media.File != "" && !yield(recordingName{path, uses[path]}, media) {
				return
			}
			uses[path]++
		}
	}
}

func sortTimes(times iter.Seq[float64]) (sorted []float64, _ error) {
	for t := range times {
		if sorted = append(sorted, t); len(sorted) > maxTimes {
			return nil, fmt.Errorf("on a farm, a video or audio channel plays for at most %d frames", maxTimes)
		}
	}
	slices.Sort(sorted)
	return slices.Compact(sorted), nil
}

// recordMedia plays media at each of the times. A picture that is shown again is stored once.
func recordMedia(ctx context.Context, media *host.Media, times []float64, into *blobs) (recording, error) {
	layers, _, err := media.Load()
	if err != nil {
		return recording{}, err
	}
	table := recording{Width: layers[0].Width, Height: layers[0].Height, Floats: layers[0].Floats != nil, Times: times}
	numbers, play := map[string]int{}, media.NewPlayer()
	sumOf := func(p imageio.Picture) string {
		digest := sha256.New()
		film.SumLayers(digest, []imageio.Picture{p})
		return hexOf(digest)
	}
	var pack packer
	seal := func() error {
		name, err := into.add(slices.Clone(pack.end()))
		table.Packs = append(table.Packs, name)
		pack.begin()
		return err
	}
	pack.begin()
	pack.add(layers[0])
	numbers[sumOf(layers[0])] = 0
	for _, seconds := range times {
		shown, err := play(ctx, seconds)
		if err != nil {
			return table, err
		}
		sum := sumOf(shown)
		if _, seen := numbers[sum]; !seen {
			if len(numbers)%table.perPack() == 0 {
				if err := seal(); err != nil {
					return table, err
				}
			}
			pack.add(shown)
			numbers[sum] = len(numbers)
		}
		table.Shows = append(table.Shows, numbers[sum])
	}
	err = seal()
	return table, err
}

// A fetchFunc returns a blob of at most limit bytes.
type fetchFunc func(ctx context.Context, name string, limit int) ([]byte, error)

// useRecordings makes a shader's video and audio channels play from the job's recordings, and never from ffmpeg.
func useRecordings(ctx context.Context, parsed *host.Shader, tables []recording, fetch fetchFunc) error {
	total := 0
	for name, m := range playedMedia(parsed) {
		m.File, m.NewPlayer, m.Clip = "", nil, nil
		m.Load = func() ([]imageio.Picture, string, error) {
			return nil, "", fmt.Errorf("%s: %w", m.Name, errNotCarried)
		}
		at := slices.IndexFunc(tables, func(t recording) bool { return t.recordingName == name })
		if at < 0 {
			continue
		}
		t := tables[at]
		if min(t.Width, t.Height) < 1 || max(t.Width, t.Height) > imageio.MaxSide || t.Width*t.Height > imageio.MaxPixels || len(t.Shows) != len(t.Times) {
			return errRecording
		}
		if total += pictureBytes(t.Width, t.Height, t.Floats); total > shader.MaxTextureBytes {
			return errMediaSize
		}
		// The first picture is fetched now, as Load has no context. Only media that are loaded have a table.
		first, err := (&recordingPlayer{table: t, fetch: fetch}).show(ctx, 0)
		if err != nil {
			return err
		}
		m.Load = func() ([]imageio.Picture, string, error) { return []imageio.Picture{first}, "", nil }
		m.NewPlayer = func() media.Player { return (&recordingPlayer{table: t, fetch: fetch}).play }
	}
	return nil
}

var errRecording = errors.New("the job's record of a video or audio channel is damaged")

// A recordingPlayer plays a recording. It holds one pack at a time.
type recordingPlayer struct {
	table   recording
	fetch   fetchFunc
	picture imageio.Picture
	pack    unpacker
	next    int // the picture after the one that is held; 0 if there is none
}

func (p *recordingPlayer) play(ctx context.Context, seconds float64) (imageio.Picture, error) {
	i, found := slices.BinarySearch(p.table.Times, seconds)
	if !found {
		return p.picture, fmt.Errorf("a video or audio channel at %v seconds: %w", seconds, errNotCarried)
	}
	return p.show(ctx, p.table.Shows[i])
}

func (p *recordingPlayer) show(ctx context.Context, number int) (imageio.Picture, error) {
	t, each := p.table, p.table.perPack()
	if number < 0 || number/each >= len(t.Packs) {
		return p.picture, errRecording
	}
	if p.next == 0 || number < p.next-1 || number/each != (p.next-1)/each {
		packed, err := p.fetch(ctx, t.Packs[number/each], 2*each*pictureBytes(t.Width, t.Height, t.Floats))
		if err != nil {
			return p.picture, err
		}
		if p.picture.Width == 0 {
			p.picture = imageio.NewPicture(t.Width, t.Height, t.Floats)
		}
		p.pack.begin(packed)
		p.next = number / each * each
	}
	for ; p.next <= number; p.next++ {
		if p.pack.next(p.picture) != nil {
			p.next = 0
			return p.picture, errRecording
		}
	}
	return p.picture, nil
}
