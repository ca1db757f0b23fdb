package memory

import (
	"runtime"
	"runtime/debug"
	"unsafe"
)

const (
	goPage   = 8 << 10
	hugePage = 2 << 20
	heapStep = 4 << 20 // how much Go maps at a time as its heap grows

	maxSparePages = 128
)

// The collector counts the ballast as live, and so runs less often while the heap is small. It is never touched.
var (
	ballast   [3][]byte
	lastSpare []byte
)

// PrepareHeap suits the heap to a process that compiles a shader as soon as it starts. It affects the whole process,
// so only a command may call it.
func PrepareHeap() {
	runtime.MemProfileRate = 0 // NATS links the profiler, which turns its sampling on

	// A compilation is over before a collection would pay. So the first waits until the heap is twice the ballast,
	// as later ones will, unless GOGC has been set.
	if percent := debug.SetGCPercent(1600); percent != 100 {
		debug.SetGCPercent(percent)
	} else {
		runtime.AddCleanup(new([64]byte), func(percent int) { debug.SetGCPercent(percent) }, percent)
	}

	// Page faults would be a third of compiling, and one huge page saves 512 of them. Advice lasts only on memory that
	// Go has mapped already. Each piece of ballast is too large for the room that is left, and just passes a whole
	// number of steps, so it leaves one more step mapped. The last ends where a huge page starts.
	ballast[0], ballast[1] = make([]byte, heapStep+goPage), make([]byte, 2*heapStep+goPage)
	ballast[2] = make([]byte, 5*heapStep+hugePage-end(ballast[1])%hugePage)
	const advised = uintptr(len(ballast)) * heapStep
	adviseHugePages(end(ballast[2]), advised)
	// Go still holds a few small pages from before the ballast. They join it.
	for spare := 0; spare < maxSparePages && end(lastSpare) < end(ballast[2]); spare++ {
		lastSpare = make([]byte, goPage)
	}
	// To clear a huge page takes a tenth as long as to compile a small shader, so another core does the second. Few
	// shaders need a third, and that core has pictures to decode and buffers to check.
	if runtime.GOMAXPROCS(0) > 1 {
		go func() {
			fillSpans()
			populate(end(ballast[2])+hugePage, hugePage)
		}()
	}
	GrowStack()
}

// fillSpans takes the two dozen page faults that huge pages cannot save. Go has begun a span for each size of object, in
// small pages, and maps more memory to list the first of each size that fills.
func fillSpans() {
	for words := 6; words <= goPage/8; words += max(2, words/8) {
		for range goPage/(8*words) + 1 {
			runtime.KeepAlive(make([]*byte, words))
		}
	}
}

func end(block []byte) uintptr {
	return uintptr(unsafe.Pointer(unsafe.SliceData(block))) + uintptr(len(block))
}

// GrowStack makes room for the compiler's recursion now, while the goroutine has few frames to move.
func GrowStack() { growStack(0) }

//go:noinline
func growStack(index int) byte {
	if index == 0 {
		return 0
	}
	var frame [48 << 10]byte
	return frame[index]
}
