package studio

import (
	"github.com/welkin-gfx/welkin/internal/lab"
	"github.com/welkin-gfx/welkin/internal/lessons"
	"github.com/welkin-gfx/welkin/internal/render"
)

// courses gives the words of every step. The page opens a step's shader by its name, as it would a scene.
func courses(struct{}) ([]lessons.Course, error) { return lessons.Courses(), nil }

// covers sends a picture of each course's last step, with the course's name: first rough, as the scenes' are.
func (s *session) covers(j job, _ struct{}) (struct{}, error) {
	for _, width := range []int{128, 512} {
		for _, course := range lessons.Courses() {
			renderer, err := sceneRenderer(course.Steps[len(course.Steps)-1].Name, s.config.Render)
			if err != nil {
				return struct{}{}, err
			}
			picture, err := lab.Draw(j, renderer, render.Frame{Width: width, Height: width * 9 / 16, Rate: frameRate}.AtTime(2))
			if err != nil {
				return struct{}{}, err
			}
			j.send(message{Body: course.Name, Width: picture.Width, Height: picture.Height, pixels: picture.Bytes})
		}
	}
	return struct{}{}, nil
}
