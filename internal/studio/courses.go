package studio

import "github.com/welkin-gfx/welkin/internal/lessons"

// courses gives the words of every step. The page opens a step's shader by its name, as it would a scene.
func courses(struct{}) ([]lessons.Course, error) { return lessons.Courses(), nil }

// covers sends a picture of each course's last step, on a card with the course's name: first rough, as the scenes' are.
func (s *session) covers(j job, _ struct{}) (struct{}, error) {
	for _, width := range []int{128, 512} {
		for _, course := range lessons.Courses() {
			r, err := sceneRenderer(course.Steps[len(course.Steps)-1].Name, s.config.Render)
			if err != nil || !sendPicture(j, card{Name: course.Name}, r, width) {
				return struct{}{}, err
			}
		}
	}
	return struct{}{}, nil
}
